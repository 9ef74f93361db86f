package worker

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// passFiles lets cmd inherit files, and returns the descriptors that they will have.
func passFiles(cmd *exec.Cmd, files ...*os.File) ([]uintptr, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	var descriptors []uintptr
	for _, file := range files {
		handle := syscall.Handle(file.Fd())
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
		cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, handle)
		descriptors = append(descriptors, uintptr(handle))
	}
	return descriptors, nil
}

// inheritedFile opens a descriptor from passFiles, and keeps it from child processes.
func inheritedFile(descriptor uintptr, name string) *os.File {
	syscall.CloseOnExec(syscall.Handle(descriptor))
	return os.NewFile(descriptor, name)
}

// nap sleeps between reads of a pipe, and returns the file to read next.
func nap(pipe *os.File, d time.Duration) *os.File {
	time.Sleep(d)
	return pipe
}
