#!/usr/bin/env bash
# gradescope.sh WARPLAB [ROOT]: builds an autograder as Gradescope does, in a copy of ROOT or else in a fresh Debian,
# and marks in it with no capabilities beyond changing user. It needs root, and prints the time that marking took.
set -euo pipefail
warplab=$1 lab=${LAB:-coalescing}
scratch=$(mktemp -d /var/tmp/warplab-gradescope-XXXXXX)
root=$scratch/root
trap 'rm -rf --one-file-system "$scratch"' EXIT

if [ -n "${2:-}" ]; then cp -a "$2" "$root"; else debootstrap --variant=minbase bookworm "$root" >/dev/null; fi
cp /etc/resolv.conf /etc/hosts "$root/etc"
# pip in the root trusts what this machine does.
cp "${PIP_CERT:-/etc/ssl/certs/ca-certificates.crt}" "$root/trusted.pem"
export PIP_CERT=/trusted.pem REQUESTS_CA_BUNDLE=/trusted.pem

inside() {
    env -u CUDA_HOME -u WARPLAB_CUDA -u LD_LIBRARY_PATH -u PIP_FIND_LINKS HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin \
        unshare --mount --pid --fork --mount-proc="$root/proc" chroot "$root" "$@"
}

mkdir -p "$root"/autograder/{source,submission,results}
"$warplab" lab gradescope "$lab" --out "$scratch/autograder.zip"
unzip -q "$scratch/autograder.zip" -d "$root/autograder/source"
cp "$root/autograder/source/run_autograder" "$root/autograder"
inside bash /autograder/source/setup.sh | tail -1

"$warplab" lab pack "$lab" --solutions "$lab" --out "$scratch/pack.zip" >/dev/null
unzip -qj "$scratch/pack.zip" '*/solutions/*.cu' '*/solutions/*.lua' -d "$root/autograder/submission" || [ $? -eq 11 ]
time inside setpriv --bounding-set -all,+setuid,+setgid prlimit --data=$((768 << 20)) /autograder/run_autograder

mkdir "$scratch/class"
cp -r "$root/autograder/submission" "$scratch/class/ann"
"$warplab" grade "$lab" "$scratch/class" --out "$scratch/marks"
there=$(sed -n 's/^ "score": \([0-9.]*\).*/\1/p' "$root/autograder/results/results.json")
here=$(awk -F, '$1 == "ann" { print $3 }' "$scratch/marks/gradebook.csv")
echo "Gradescope gives $there, and grade gives $here."
awk -v there="$there" -v here="$here" 'BEGIN { exit !(there > 0 && there == here) }'
