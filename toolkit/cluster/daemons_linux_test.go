package cluster

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/janpfeifer/must"
)

const slurmConf = `ClusterName=motes
SlurmctldHost=HOST(ADDRESS)
SlurmctldPort=PORT0
SlurmUser=USER
SlurmdUser=USER
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket=DIR/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=DIR/state
SlurmdSpoolDir=DIR/spool-%n
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
MessageTimeout=60
MaxArraySize=3
GresTypes=gpu
NodeName=n1 NodeHostname=HOST NodeAddr=ADDRESS Port=PORT1 CPUs=1 Gres=gpu:1
NodeName=n2 NodeHostname=HOST NodeAddr=ADDRESS Port=PORT2 CPUs=1
PartitionName=main Nodes=n1,n2 Default=YES State=UP
`

// startSlurm runs a Slurm of two nodes for the length of a test, with a key, a folder and loopback ports of its own.
// Without Slurm the test is skipped, unless $MOTES_SLURM insists on it.
func startSlurm(t *testing.T) {
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	for _, name := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		if _, err := exec.LookPath(name); err != nil {
			end := t.Skipf
			if os.Getenv("MOTES_SLURM") != "" {
				end = t.Fatalf
			}
			end("Slurm is absent (no %s); on Debian: apt-get install slurmctld slurmd slurm-client munge", name)
		}
	}
	// The daemons listen either everywhere or at the address of the host's name.
	address, err := net.ResolveIPAddr("ip4", must.M1(os.Hostname()))
	if err != nil || !address.IP.IsLoopback() {
		t.Skipf("this host's name leads to %v (%v), so Slurm would listen beyond loopback; give it 127.0.0.1 in /etc/hosts", address, err)
	}
	for _, variable := range os.Environ() { // Nothing may lead to a real cluster.
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SLURM_") || strings.HasPrefix(name, "SBATCH_") {
			t.Setenv(name, "")
			must.M(os.Unsetenv(name))
		}
	}
	folder := must.M1(os.MkdirTemp("", "slurm")) // Short, since it holds sockets.
	t.Cleanup(func() { must.M(os.RemoveAll(folder)) })
	at := func(name string) string { return filepath.Join(folder, name) }
	host, _, _ := strings.Cut(must.M1(os.Hostname()), ".")
	replacements := []string{"DIR", folder, "HOST", host, "ADDRESS", address.String(), "USER", must.M1(user.Current()).Username}
	var listeners []net.Listener
	for i := range 3 {
		listeners = append(listeners, must.M1(net.Listen("tcp", address.String()+":0")))
		replacements = append(replacements, fmt.Sprint("PORT", i), fmt.Sprint(listeners[i].Addr().(*net.TCPAddr).Port))
	}
	for _, listener := range listeners {
		must.M(listener.Close())
	}
	for name, text := range map[string]string{
		"slurm.conf": strings.NewReplacer(replacements...).Replace(slurmConf), "munge.key": rand.Text() + rand.Text(),
		"gres.conf": "NodeName=n1 Name=gpu File=/dev/null\n", // A card in name only.
	} {
		must.M(os.WriteFile(at(name), []byte(text), 0o600))
	}
	t.Setenv("SLURM_CONF", at("slurm.conf"))

	daemon(t, at("munged.log"), "munged", "--foreground", "--force", "--socket="+at("munge.socket"), "--key-file="+at("munge.key"),
		"--pid-file="+at("munged.pid"), "--seed-file="+at("munged.seed"))
	until(t, "munge is up", func() bool { _, err := os.Stat(at("munge.socket")); return err == nil })
	daemon(t, at("slurmctld.log"), "slurmctld", "-D")
	daemon(t, at("n1.log"), "slurmd", "-D", "-N", "n1")
	daemon(t, at("n2.log"), "slurmd", "-D", "-N", "n2")
	t.Cleanup(func() { // Tasks would outlive their daemons.
		_ = exec.Command("scancel", "--partition=main").Run()
		until(t, "the queue is empty", func() bool { out, _ := exec.Command("squeue", "--noheader").Output(); return len(out) == 0 })
	})
	until(t, "both nodes are idle", func() bool {
		out, _ := exec.Command("sinfo", "--noheader", "--format=%D %T").Output()
		return string(out) == "2 idle\n"
	})
}

// daemon runs a program until the test ends, and shows its output if the test fails.
func daemon(t *testing.T, log, name string, args ...string) {
	command, file := exec.Command(name, args...), must.M1(os.Create(log))
	command.Stdout, command.Stderr, command.Dir = file, file, filepath.Dir(log)
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must.M(command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(10*time.Second, func() { _ = command.Process.Kill() }).Stop()
		_ = command.Wait()
		if must.M(file.Close()); t.Failed() {
			t.Logf("%s:\n%s", filepath.Base(log), must.M1(os.ReadFile(log)))
		}
	})
}

func until(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
