#!/bin/sh
# primes.sh WARPLAB PEER [FROM:TO...]: the best primes stage on the GPU, beside primesieve on all the host's cores.
set -eu
warplab=$1 peer=$2
shift 2
[ $# -gt 0 ] || set -- 0:1e9 0:1e10 0:1e11 0:1e12 0:31415926535 7e11:7.5e11 9.98e12:1e13

# Only a failure has a message, so these rows hold no quoted comma.
column() {
    printf '%s\n' "$row" | awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } NR == 2 { print $at[name] }'
}

if ! row=$("$warplab" run primes --stage best --size 100 --backend gpu --csv - 2>&1); then
    echo "bench-primes needs a GPU, so it is left out: $row"
    exit 0
fi
echo "Counting primes on the $(column device), in ms. Totals include the copies."
printf '%-22s %13s %10s %10s %10s %11s %8s %7s\n' range primes kernel total 'our CPU' primesieve threads ratio
for range; do
    from=${range%:*} to=${range#*:}
    row=$("$warplab" run primes --stage best --set "from=$from" --size "$to" --backend gpu --csv -)
    answer=$("$peer" "$from" "$to")
    echo "$range $answer $(column kernel_ms) $(column total_ms) $(column result) $(column cpu_ms)" | awk '{
        if ($2 != $7) { print $1 ": we count " $7 ", and primesieve " $2; exit 1 }
        cpu = NF > 8 ? sprintf("%.3f", $9) : "-"
        printf "%-22s %13s %10.3f %10.3f %10s %11.1f %8d %6.0fx\n", $1, $2, $5, $6, cpu, $4, $3, $4 / $6
    }'
done
