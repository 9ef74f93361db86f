package process

import (
	"cmp"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Run puts the command in a job, which its children inherit. It starts suspended, so that none is born outside.
func Run(cmd *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(job) }()
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	cmd.Cancel = func() error {
		_ = cmd.Process.Kill() // it may not be in the job yet
		return windows.TerminateJobObject(job, 1)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Process.WithHandle(func(process uintptr) {
		if err = windows.AssignProcessToJobObject(job, windows.Handle(process)); err != nil {
			return
		}
		if status, _, _ := resume.Call(process); uint32(status) != 0 {
			err = windows.NTStatus(status)
		}
	})
	if err != nil {
		_ = cmd.Process.Kill()
	}
	return cmp.Or(err, cmd.Wait())
}

// resume wakes a process. ResumeThread would need the handle of its thread, which package os does not keep.
var resume = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
