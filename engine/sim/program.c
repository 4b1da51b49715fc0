#include "engine/sim/program.h"

#include <string.h>

#include "base/text.h"

#define QUOTE(name) #name,
static const char *const OPCODE_NAMES[] = { OPCODES(QUOTE) NULL };
static const char *const MODIFIER_NAMES[] = { MODIFIERS(QUOTE) NULL };
static const char *const FIXED_REGISTERS[] = {
    "%tid.x",   "%tid.y",   "%tid.z",    "%ntid.x",   "%ntid.y",   "%ntid.z", "%ctaid.x",
    "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z", "_",
};

struct decoder {
    const struct ptx_function *function;
    const struct regions *regions;
    struct program program;
};

static bool decode_opcode(struct instruction *instruction, const char *opcode)
{
    char *words = text_format("%s", opcode), *rest = words;
    const int index = text_index(strsep(&rest, "."), OPCODE_NAMES);
    bool is_known = index >= 0;

    instruction->opcode = (enum opcode)index;
    while (is_known && rest) {
        const char *word = strsep(&rest, ".");
        const int modifier = text_index(word, MODIFIER_NAMES);
        if (modifier >= 0)
            instruction->modifiers |= (uint64_t)1 << modifier;
        else if (!ptx_space_named(word, &instruction->space))
            is_known =
                ptx_type_named(word, instruction->type.bits ? &instruction->source_type : &instruction->type);
    }
    free(words);
    return is_known && !(instruction->type.kind >= PTX_FLOAT && instruction->type.bits == 16) &&
           !instruction->type.is_pair;
}

static int find_register(struct program *program, const char *name)
{
    for (size_t i = 0; i < program->register_count; i++)
        if (text_equal(program->register_names[i], name))
            return (int)i;
    *APPEND(program->register_names, program->register_count) = name;
    return (int)program->register_count - 1;
}

static bool is_declared(const struct ptx_function *function, const char *name)
{
    for (size_t i = 0; i < function->variable_count; i++)
        if (function->variables[i].space == PTX_REG && text_starts_with(name, function->variables[i].name))
            return true;
    for (size_t i = 0; i < COUNT_OF(FIXED_REGISTERS); i++)
        if (text_equal(name, FIXED_REGISTERS[i]))
            return true;
    return false;
}

static bool decode_name(struct decoder *decoder, const struct ptx_operand *name, struct operand *operand)
{
    const uint64_t address = regions_address_of(decoder->regions, name->name);

    *operand = (struct operand){ .reg = NO_REGISTER, .constant = address + name->bits };
    for (size_t i = 0; i < decoder->function->label_count; i++) {
        if (text_equal(decoder->function->labels[i].name, name->name)) {
            operand->constant = decoder->function->labels[i].instruction;
            return true;
        }
    }
    if (!address && is_declared(decoder->function, name->name))
        operand->reg = find_register(&decoder->program, name->name);
    return address || operand->reg != NO_REGISTER;
}

static bool decode_operand(struct decoder *decoder, struct instruction *instruction,
                           const struct ptx_operand *source)
{
    for (size_t i = 0; i < source->item_count; i++)
        if (!decode_operand(decoder, instruction, &source->items[i]))
            return false;
    if (source->kind >= PTX_ADDRESS)
        return true;
    if (instruction->operand_count == OPERAND_LIMIT || source->is_negated)
        return false;
    struct operand *operand = &instruction->operands[instruction->operand_count++];
    *operand = (struct operand){ .reg = NO_REGISTER, .constant = source->bits };
    return source->kind != PTX_NAME || decode_name(decoder, source, operand);
}

static bool decode_instruction(struct decoder *decoder, struct instruction *instruction)
{
    const struct ptx_instruction *source = instruction->source;

    instruction->guard = (struct operand){ .reg = NO_REGISTER, .constant = 1 };
    instruction->guard_is_negated = source->guard.is_negated;
    if (source->guard.name && !decode_name(decoder, &source->guard, &instruction->guard))
        return false;
    for (size_t i = 0; i < source->operand_count; i++) {
        if (!decode_operand(decoder, instruction, &source->operands[i]))
            return false;
        if (i == 0)
            instruction->result_count = instruction->operand_count;
    }
    return decode_opcode(instruction, source->opcode);
}

struct program program_decode(const struct ptx_function *function, const struct regions *regions)
{
    struct decoder decoder = { .function = function, .regions = regions };
    struct program *program = &decoder.program;

    for (size_t i = 0; i < COUNT_OF(FIXED_REGISTERS); i++)
        find_register(program, FIXED_REGISTERS[i]);
    for (size_t i = 0; i < function->instruction_count; i++) {
        struct instruction *instruction = APPEND(program->instructions, program->instruction_count);
        instruction->source = &function->instructions[i];
        if (!decode_instruction(&decoder, instruction))
            instruction->opcode = OP_UNSUPPORTED;
    }
    APPEND(program->instructions, program->instruction_count)->guard.reg = NO_REGISTER;
    return decoder.program;
}

void program_free(struct program *program)
{
    free(program->instructions);
    free(program->register_names);
}
