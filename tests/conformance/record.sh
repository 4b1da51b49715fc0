#!/bin/sh
# record.sh WARPLAB FOLDER [CASE [FULL]]: records the cases on a GPU. FOLDER changes only if all of them run.
set -eu
warplab=$1 folder=$2 case=${3:-} full=${4:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# In the order of COUNTERS in records.lua.
metrics=l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum,l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum
metrics=$metrics,l1tex__t_requests_pipe_lsu_mem_global_op_st.sum,l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum
metrics=$metrics,l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum
metrics=$metrics,l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum
metrics=$metrics,l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum
metrics=$metrics,l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum

echo "require('tests.conformance.record').outputs('$case', '$full' ~= '')" >"$work/outputs.lua"
echo "require('tests.conformance.record').launches('$case')" >"$work/launches.lua"
"$warplab" run "$work/outputs.lua" --backend gpu >"$work/outputs.txt" &
outputs=$!
ncu --target-processes all --clock-control none --cache-control none --metrics "$metrics" \
    --csv --print-units base --log-file "$work/ncu.csv" \
    "$warplab" run "$work/launches.lua" --backend gpu >"$work/launches.txt"
wait "$outputs"

# Nsight Compute numbers the launches from 0, and launches.txt names the case of each.
awk -F '","' -v metrics="$metrics" '
    NR == FNR { owner[launches++] = $0; next }
    /^"[0-9]/ {
        value = $NF; gsub(/[",]/, "", value)
        launch = substr($1, 2) + 0
        total[owner[launch], $(NF - 2)] += value
        profiled = launch + 1
    }
    END {
        if (profiled != launches) {
            print "ncu profiled " profiled + 0 " of " launches " launches" >"/dev/stderr"
            exit 1
        }
        count = split(metrics, metric, ",")
        for (i = 0; i < launches; i++) {
            if (i > 0 && owner[i] == owner[i - 1]) continue
            printf "%s\t", owner[i]
            for (m = 1; m <= count; m++) printf "%d%s", total[owner[i], metric[m]], m < count ? " " : "\n"
        }
    }' "$work/launches.txt" "$work/ncu.csv" >"$work/counters.txt"

mkdir -p "$folder"
cp "$work/outputs.txt" "$work/counters.txt" "$folder"
