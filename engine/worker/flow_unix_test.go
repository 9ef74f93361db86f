//go:build unix

package worker

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/basinbook/basinbook/engine/wire"
	"golang.org/x/sys/unix"
)

func TestABlockedHandlerStopsPrinting(t *testing.T) {
	n := open(t, Options{})
	n.run("line := strings.Repeat(`x`, 999)")
	pipe := []unix.PollFd{{Fd: int32(n.life.process.frames.w.Fd()), Events: unix.POLLOUT}}
	blocked, release := make(chan struct{}), make(chan struct{})
	printed := make(chan int)
	go func() {
		size := 0
		_ = n.Execute(t.Context(), cell(`for range 4000 { fmt.Println(line) }; os.WriteFile("done", nil, 0o666)`), func(e wire.Event) {
			if size == 0 {
				close(blocked)
				<-release
			}
			size += len(e.(wire.Stream).Text)
		})
		printed <- size
	}()
	eventually(t, "the first text", func() bool { return isClosed(blocked) })
	eventually(t, "a full pipe", func() bool {
		writable, err := unix.Poll(pipe, 0)
		return err == nil && writable == 0
	})
	if _, err := os.Stat(filepath.Join(n.opts.Dir, "done")); err == nil {
		t.Error("the cell ended while nobody read")
	}
	if close(release); <-printed != 4_000_000 {
		t.Error("text was lost")
	}
}
