#!/usr/bin/env bash
# with_cluster.sh WARPLAB COMMAND...: runs the command beside a one-node Slurm and an sshd, which have their own keys,
# settings and loopback ports in a scratch folder, $CLUSTER. `ssh -F $CLUSTER/ssh_config gpubox` reaches the second.
set -euo pipefail
unpacked=$(cd "$(dirname "$0")/../.." && pwd)/.deps/cluster
libraries=usr/lib/$(uname -m)-linux-gnu
export CLUSTER
CLUSTER=$(mktemp -d /tmp/warplab-cluster-XXXXXX)
export PATH=$unpacked/usr/bin:$unpacked/usr/sbin:$PATH:/usr/sbin SLURM_CONF=$CLUSTER/slurm.conf
export LD_LIBRARY_PATH=$unpacked/$libraries:$unpacked/$libraries/slurm-wlm:$unpacked/${libraries#usr/}
servers=()

stop() {
    timeout 10 scancel --user "$(id -un)" 2>/dev/null || true
    kill "${servers[@]}" 2>/dev/null || true
    wait
    rm -rf "$CLUSTER"
}
trap stop EXIT

found() { # The unpacked copy, or else the system's.
    if [ -e "$unpacked/$1" ]; then echo "$unpacked/$1"; else echo "/$1"; fi
}

free_port() {
    local port=$((20000 + RANDOM % 10000))
    if grep -qi ":$(printf %04x "$port") " /proc/net/tcp; then free_port; else echo "$port"; fi
}

await() {
    for _ in $(seq 150); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.2
    done
    tail "$CLUSTER"/*.log >&2
    echo "The test cluster did not come up: $*" >&2
    exit 1
}

start_slurm() {
    mkdir state spool
    mungekey --create --keyfile "$CLUSTER/munge.key"
    munged --foreground --force --key-file munge.key --socket "$CLUSTER/munge.socket" --pid-file munge.pid \
        --seed-file munge.seed 2>munge.log &
    servers+=($!)
    await test -S munge.socket
    cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$CLUSTER/munge.socket
PluginDir=$(found "$libraries/slurm-wlm")
PlugStackConfig=/dev/null
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/spool
SlurmctldPidFile=$CLUSTER/slurmctld.pid
SlurmdPidFile=$CLUSTER/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
PartitionName=closed Nodes=localhost State=DOWN
END
    # Slurm listens on the address of the machine's name, so for these two that name is localhost.
    local local_only=(env "LD_PRELOAD=$CLUSTER/libnss_wrapper.so" "NSS_WRAPPER_HOSTS=$CLUSTER/hosts"
        NSS_WRAPPER_HOSTNAME=localhost)
    "${local_only[@]}" slurmctld-wlm -D -c -f "$SLURM_CONF" >slurmctld.log 2>&1 &
    servers+=($!)
    "${local_only[@]}" slurmd-wlm -D -N localhost -d "$(command -v slurmstepd-wlm)" -f "$SLURM_CONF" >slurmd.log 2>&1 &
    servers+=($!)
    await sh -c 'sinfo --noheader --partition all --format %t | grep -x idle'
}

# It never runs as root, and knows one made-up user. What it needs is copied to where that user can read it.
start_sshd() {
    local port user as_user=()
    port=$(free_port) user=$(id -u)
    mkdir ssh
    ssh-keygen -q -t ed25519 -N '' -f ssh/host_key
    ssh-keygen -q -t ed25519 -N '' -f client_key
    cp client_key.pub ssh/authorized_keys
    cp "$1" ssh/warplab
    mkdir -p ssh/lib
    find "$unpacked" -name 'libwrap.so*' -exec cp {} ssh/lib \;
    cp "$(command -v sshd)" ssh/sshd
    if [ "$user" -eq 0 ]; then
        user=65534 as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
        chown -R 65534 ssh
    fi
    echo "student:x:$user:$user::$CLUSTER/ssh:/bin/sh" >ssh/passwd
    echo "student:x:$user:" >ssh/group
    printf '%s\n' "ListenAddress 127.0.0.1:$port" "HostKey $CLUSTER/ssh/host_key" "PidFile none" "StrictModes no" \
        "AuthorizedKeysFile $CLUSTER/ssh/authorized_keys" "PasswordAuthentication no" "UsePAM no" >ssh/config
    printf '%s\n' "Host gpubox" "HostName 127.0.0.1" "Port $port" "User student" "IdentityFile $CLUSTER/client_key" \
        "IdentitiesOnly yes" "IdentityAgent none" "UserKnownHostsFile $CLUSTER/known_hosts" >ssh_config
    echo "[127.0.0.1]:$port $(cat ssh/host_key.pub)" >known_hosts
    chmod a+r ssh/passwd ssh/group ssh/config
    "${as_user[@]}" env "LD_LIBRARY_PATH=$CLUSTER/ssh/lib" "LD_PRELOAD=$CLUSTER/libnss_wrapper.so" \
        "NSS_WRAPPER_PASSWD=$CLUSTER/ssh/passwd" "NSS_WRAPPER_GROUP=$CLUSTER/ssh/group" \
        "$CLUSTER/ssh/sshd" -D -e -f "$CLUSTER/ssh/config" 2>sshd.log &
    servers+=($!)
    await ssh -n -F ssh_config gpubox true
}

chmod 755 "$CLUSTER"
cd "$CLUSTER"
cp "$(found "$libraries/libnss_wrapper.so")" .
echo "127.0.0.1 localhost" >hosts
start_slurm
start_sshd "$1"
"${@:2}"
