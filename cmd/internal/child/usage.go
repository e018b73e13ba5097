package child

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Usage is what a process and its children cost. It is read from /proc, and
// is zero on systems other than Linux.
type Usage struct {
	// CPU is user and system time so far, in steps of 10 ms.
	CPU time.Duration
	// Resident and Peak are the resident set now and at its largest, in bytes.
	Resident int64
	Peak     int64
}

// Usage reads the cost so far.
func (p *Process) Usage() (u Usage) {
	for _, dir := range p.procDirs() {
		const user, system = 11, 12
		u.CPU += ticks(dir, user, system)
		status := read(dir, "status")
		u.Resident += size(status, "VmRSS:")
		u.Peak += size(status, "VmHWM:")
	}
	return u
}

// Spent is the user and system time of a process that has exited.
func (p *Process) Spent() time.Duration {
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}

// Proportional is the resident bytes with each shared page divided among its
// sharers, which is fair to a server made of several processes.
func (p *Process) Proportional() (bytes int64) {
	for _, dir := range p.procDirs() {
		bytes += size(read(dir, "smaps_rollup"), "\nPss:")
	}
	return bytes
}

func (p *Process) procDirs() []string {
	pid := strconv.Itoa(p.cmd.Process.Pid)
	dirs := []string{"/proc/" + pid}
	if !p.Forks {
		return dirs
	}
	others, _ := filepath.Glob("/proc/[0-9]*") // The pattern is well formed.
	for _, dir := range others {
		if strings.Contains(read(dir, "status"), "\nPPid:\t"+pid+"\n") {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// statOf returns the fields of a process's or a thread's stat that follow its name.
func statOf(dir string) []string {
	stat := read(dir, "stat")
	return strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
}

// ticks adds up two fields of stat, which count steps of 10 ms.
func ticks(dir string, user, system int) time.Duration {
	fields := statOf(dir)
	if len(fields) <= system {
		return 0
	}
	return time.Duration(number(fields[user])+number(fields[system])) * 10 * time.Millisecond
}

func read(dir, name string) string {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return string(text)
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n
}

func size(text, label string) int64 {
	_, rest, _ := strings.Cut(text, label)
	kib, _, _ := strings.Cut(rest, "kB")
	return number(kib) << 10
}
