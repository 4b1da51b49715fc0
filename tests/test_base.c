#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/csv_writer.h"
#include "base/file.h"
#include "base/sandbox.h"
#include "base/table.h"
#include "datasets/random.h"
#include "engine/compatibility.h"
#include "tests/support/support.h"

static const char *const NAME_AND_MARK[] = { "name", "mark", NULL };

TEST(a_table_reads_the_same_however_it_was_saved)
{
    static const char *const forms[] = {
        "name,mark\nAda,1.5\n",
        "\xef\xbb\xbfname,mark\r\nAda,1.5\r\n",
        "name,mark\rAda,1.5",
        "Name;MARK\nAda;1,5\n",
        "mark\tname\n1.5\tAda\n",
        "Marks, week 3; draft\n\n,\n name , mark \n\n Ada , \"1,5\"\n,\n",
        "sep=;\nname;mark;note\nAda;1.5;5\" disk\n",
    };
    struct error err;
    double mark;

    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        put_file("marks.csv", forms[i]);
        struct table *table = table_read("marks.csv", NAME_AND_MARK, &err);
        if (!table)
            fail_msg("form %zu: %s", i, err.message);
        assert_int_equal(table->row_count - table->first, 1);
        assert_string_equal(table_cell(table, table->first, table_column(table, "name")), "Ada");
        assert_true(table_number(table, table->first, table_column(table, "mark"), &mark, &err) &&
                    mark == 1.5);
        table_free(table);
    }
}

TEST(a_table_that_cannot_be_read_names_the_line_and_the_cause)
{
    struct error err;
    double mark;

    put_file("t.csv", "title\nname;grade\nAda;1\n");
    assert_null(table_read("t.csv", NAME_AND_MARK, &err));
    assert_string_equal(err.message, "t.csv:2: the header has no column named \"mark\"");

    put_file("t.csv", "name,mark\nAda,1\n\"Bob,2\nEve,3\n");
    assert_null(table_read("t.csv", NAME_AND_MARK, &err));
    assert_contains(err.message, "t.csv:3: a quotation mark");

    put_file("t.csv", "name,mark\n\nAda,nan\n");
    struct table *table = table_read("t.csv", NAME_AND_MARK, &err);
    assert_false(table_number(table, 1, 1, &mark, &err));
    assert_contains(err.message, "t.csv:3: column 2");
    table_free(table);
}

TEST(any_text_survives_writing_and_reading_as_csv)
{
    static const char alphabet[] = "ab1 ,;\t\"\n'=";
    struct error err;

    for (uint64_t seed = 0; seed < 300; seed++) {
        char name[10] = "x";
        for (size_t i = 1; i < 1 + seed % 8; i++)
            name[i] = alphabet[random_bits(seed, i) % strlen(alphabet)];
        assert_true(csv_save("t.csv", NAME_AND_MARK,
                             keep_json(json_pack("[{ss si}]", "name", name, "mark", -1)), &err));
        struct table *table = table_read("t.csv", NAME_AND_MARK, &err);
        assert_non_null(table);
        assert_string_equal(table_cell(table, 1, 0), name);
        assert_string_equal(table_cell(table, 1, 1), "-1");
        table_free(table);
    }
}

TEST(text_in_a_csv_is_never_a_formula)
{
    struct error err;

    csv_save("t.csv", NAME_AND_MARK, keep_json(json_pack("[{ss ss}]", "name", "=1+1", "mark", "@x")), &err);
    assert_string_equal(get_file("t.csv"), "name,mark\n'=1+1,'@x\n");
}

TEST(a_write_that_fails_leaves_the_old_file_and_nothing_else)
{
    struct rlimit before;
    struct error err;

    put_file("work.cu", "old");
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ .rlim_cur = 4, .rlim_max = before.rlim_max });
    const bool written = file_write("work.cu", "much newer", 10, &err);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_false(written);
    assert_string_equal(get_file("work.cu"), "old");
    assert_string_equal(shell("ls -A").out, "work.cu\n");
}

TEST(an_endless_or_oversized_file_is_refused)
{
    struct error err;

    assert_null(file_read_text("/dev/zero", SOURCE_FILE_LIMIT, &err));
    assert_contains(err.message, "larger than the limit of 4 MiB");
}

TEST(the_summary_is_the_median_and_the_interquartile_range)
{
    const struct summary summary = summarise((double[]){ 5, 1000, 3, 4, 1 }, 5);

    assert_true(summary.median == 4 && summary.spread == 0.5);
}

TEST(scripts_cannot_reach_the_system)
{
    put_file("s.lua", "print(os, io, debug, package, load or nil, loadfile or nil)");
    assert_string_equal(shell("warplab run s.lua").out, "nil\tnil\tnil\tnil\tnil\tnil\n");

    put_file("s.lua", "\x1bLua");
    assert_contains(shell("warplab run s.lua").err, "binary chunk");
    put_file("s.lua", "local s = ('x'):rep(1 << 31 - 1)");
    assert_contains(shell("warplab run s.lua").err, "memory");
}

TEST(a_data_file_has_no_library_and_little_time)
{
    static const char *const files[][2] = {
        { "x = string.rep('a', 9)", "d.lua:1:" },
        { "x = 1\nwhile true do end", "d.lua:2: this Lua ran for too long" },
        { "x = 'x' for i = 1, 40 do x = x .. x end", "memory" },
        { "x = {} x.x = x", "inside themselves" },
        { "x = {} for i = 1, 30 do x = { x, x } end", "too large" },
    };
    struct error err;

    put_file("d.lua", "block = '16x16'\r\npinned = true\r\n");
    assert_true(json_equal(keep_json(sandbox_read_data("d.lua", &err)),
                           keep_json(json_pack("{ss sb}", "block", "16x16", "pinned", true))));
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        put_file("d.lua", files[i][0]);
        assert_null(sandbox_read_data("d.lua", &err));
        assert_contains(err.message, files[i][1]);
    }
}

TEST(an_old_card_or_driver_gets_its_remedy)
{
    struct error err;

    assert_true(gpu_suits_compiler(75, 13000, 13, &err));
    assert_true(gpu_suits_compiler(61, 13000, 12, &err));
    assert_false(gpu_suits_compiler(70, 13000, 13, &err));
    assert_contains(err.message, "CUDA 12 Toolkit");
    assert_false(gpu_suits_compiler(90, 12040, 13, &err));
    assert_contains(err.message, "CUDA 12.4");
    assert_contains(err.message, "update the driver");
}

RUN_TESTS(CASE(a_table_reads_the_same_however_it_was_saved),
          CASE(a_table_that_cannot_be_read_names_the_line_and_the_cause),
          CASE(any_text_survives_writing_and_reading_as_csv), CASE(text_in_a_csv_is_never_a_formula),
          CASE(a_write_that_fails_leaves_the_old_file_and_nothing_else),
          CASE(an_endless_or_oversized_file_is_refused),
          CASE(the_summary_is_the_median_and_the_interquartile_range), CASE(scripts_cannot_reach_the_system),
          CASE(a_data_file_has_no_library_and_little_time), CASE(an_old_card_or_driver_gets_its_remedy))
