package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// job is a command line to time.
type job struct {
	name string
	args []string
	// stale has the files and folders to remove before each run.
	stale []string
	input string
}

// usage is what a run took. cpu and peak leave out the children that a command did not wait for.
type usage struct {
	wall, cpu time.Duration
	peak      int64
}

// timings are the runs of one job, in order.
type timings []usage

// verb is a job for the binary, on the scratch ledger.
func (b *bench) verb(name string, args ...string) job {
	return job{name: name, args: slices.Concat([]string{b.binary, name, "--ledger", b.path("ledger.db")}, args)}
}

// writing gives the job a fresh --out.
func (b *bench) writing(j job) job {
	out := b.path("out-" + j.name)
	j.args, j.stale = append(j.args, "--out", out), append(j.stale, out)
	return j
}

// recovery is a cold ingest, and a replay.
func (b *bench) recovery(records, root string) []job {
	ingest := b.verb("ingest", records)
	ingest.stale = []string{b.path("ledger.db")}
	return []job{ingest, b.writing(b.verb("replay", "--root", root))}
}

// time runs the jobs in turn, so that a change in the machine's load falls on all of them.
// A first round only fills the file cache.
func (b *bench) time(jobs []job) ([]timings, error) {
	all := make([]timings, len(jobs))
	for round := range b.runs + 1 {
		for i, j := range jobs {
			used, err := b.run(j)
			if err != nil {
				return nil, err
			} else if round > 0 {
				all[i] = append(all[i], used)
			}
		}
	}
	return all, nil
}

func (b *bench) run(j job) (usage, error) {
	for _, path := range j.stale {
		if err := os.RemoveAll(path); err != nil {
			return usage{}, err
		}
	}
	var messages bytes.Buffer
	cmd := exec.Command(j.args[0], j.args[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.scratch, "USERPROFILE=" + b.scratch}
	cmd.Stdin, cmd.Stderr = strings.NewReader(j.input), &messages
	start := time.Now()
	const exitFindings = 3
	if err := cmd.Run(); err != nil && !(j.name == "scan" && cmd.ProcessState.ExitCode() == exitFindings) {
		return usage{}, fmt.Errorf("%s: %w\n%s", j.name, err, &messages)
	}
	return usage{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMemory(cmd.ProcessState)}, nil
}

// then adds the runs of a job that followed.
func (t timings) then(next timings) timings {
	both := make(timings, len(t))
	for i := range both {
		both[i] = usage{t[i].wall + next[i].wall, t[i].cpu + next[i].cpu, max(t[i].peak, next[i].peak)}
	}
	return both
}

// summary has the median times and the highest peak.
func (t timings) summary() (u usage) {
	var walls, cpus []time.Duration
	for _, run := range t {
		walls, cpus, u.peak = append(walls, run.wall), append(cpus, run.cpu), max(u.peak, run.peak)
	}
	u.wall, u.cpu = median(walls), median(cpus)
	return u
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

const usageHeading = "WALL s\tCPU s\tPEAK MB"

func (u usage) String() string {
	return fmt.Sprintf("%.3f\t%.3f\t%.0f", u.wall.Seconds(), u.cpu.Seconds(), megabytes(u.peak))
}

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }
