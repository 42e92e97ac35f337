package main

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestKilledAtEachChangeToTheDisk(t *testing.T) {
	forEachJob(t, func(t *testing.T, j job) {
		points := 0
		for reached := true; reached; points++ {
			s := j.start(t)
			_, reached = s.signalAt(j.line, points, unix.SIGKILL)
			j.finish(s)
		}
		if t.Logf("killed at %d points", points-1); points < 5 {
			t.Error("that is too few")
		}
	})
}

func TestInterrupted(t *testing.T) {
	forEachJob(t, func(t *testing.T, j job) {
		for point, reached := 0, true; reached; point += 1 + point {
			s := j.start(t)
			var status unix.WaitStatus
			status, reached = s.signalAt(j.line, point, unix.SIGINT)
			if code := status.ExitStatus(); code != exitInterrupted && code != 0 { // it may be too late to stop
				t.Errorf("at point %d: exit code %d", point, code)
			}
			s.expectNoLitter()
			j.finish(s)
		}
	})
}

// signalAt runs a command line as a debugger would, and sends it a signal just before one of its changes to the disk.
// Of a run of like changes, only the first two count as points.
func (s sandbox) signalAt(line string, point int, signal syscall.Signal) (status unix.WaitStatus, reached bool) {
	runtime.LockOSThread() // only the thread that started a process may trace it
	defer runtime.UnlockOSThread()
	cmd := s.command("recover", arguments(line)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); errors.Is(err, os.ErrPermission) {
		s.t.Skip("processes cannot be traced here")
	} else {
		check(s.t, err)
	}
	defer cmd.Process.Release()
	process, started := cmd.Process.Pid, false
	var recent [2]uint64
	for {
		thread, err := unix.Wait4(-process, &status, unix.WALL, nil)
		if err == unix.EINTR {
			continue
		}
		check(s.t, err)
		if !status.Stopped() && thread == process {
			return status, reached
		}
		if !started {
			started = true
			check(s.t, unix.PtraceSetOptions(process, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_EXITKILL))
		}
		passOn := 0
		switch stop := status.StopSignal(); stop {
		case unix.SIGTRAP, unix.SIGSTOP, -1: // a new or an ended thread
		case unix.SIGTRAP | 0x80:
			if number, ok := changeToDisk(thread); ok && recent != [2]uint64{number, number} {
				if recent, point = [2]uint64{recent[1], number}, point-1; point == -1 {
					reached = true
					check(s.t, unix.Kill(process, signal))
				}
			}
		default:
			passOn = int(stop)
		}
		if reached {
			unix.PtraceCont(thread, passOn) // fails only for a thread that has ended
		} else {
			unix.PtraceSyscall(thread, passOn)
		}
	}
}

// changeToDisk gives the number of the system call that a stopped thread is entering, if that changes the disk.
func changeToDisk(thread int) (number uint64, ok bool) {
	var info struct { // struct ptrace_syscall_info
		op     uint8
		_      [23]byte
		number uint64
		args   [6]uint64
	}
	unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(info), uintptr(unsafe.Pointer(&info)), 0, 0)
	changes := []uint64{
		unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_FSYNC, unix.SYS_FTRUNCATE,
		unix.SYS_MKDIRAT, unix.SYS_LINKAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2,
	}
	creates := info.number == unix.SYS_OPENAT && info.args[2]&unix.O_CREAT != 0
	prints := info.number == unix.SYS_WRITE && info.args[0] <= 2
	return info.number, info.op == unix.PTRACE_SYSCALL_INFO_ENTRY && !prints && (creates || slices.Contains(changes, info.number))
}
