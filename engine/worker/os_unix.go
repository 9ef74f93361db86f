//go:build unix

package worker

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// passFiles lets cmd inherit files, and returns the descriptors that they will have.
func passFiles(cmd *exec.Cmd, files ...*os.File) ([]uintptr, error) {
	cmd.ExtraFiles = files
	descriptors := make([]uintptr, len(files))
	for i := range files {
		descriptors[i] = uintptr(3 + i)
	}
	return descriptors, nil
}

// inheritedFile opens a descriptor from passFiles, and keeps it from child processes.
func inheritedFile(descriptor uintptr, name string) *os.File {
	syscall.CloseOnExec(int(descriptor))
	return os.NewFile(descriptor, name)
}

// nap sleeps with a pipe out of the runtime's poller, which every write to it would wake,
// and returns the file that takes its place.
func nap(pipe *os.File, d time.Duration) *os.File {
	descriptor := -1
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { descriptor, _ = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	}
	if descriptor < 0 {
		return pipe
	}
	_ = pipe.Close()
	time.Sleep(d)
	return os.NewFile(uintptr(descriptor), pipe.Name())
}
