package cli

import (
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/basinbook/basinbook/engine/toolchain"
	"github.com/basinbook/basinbook/engine/worker"
	"github.com/basinbook/basinbook/kernel"
)

func kernelCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "kernel CONNECTION_FILE",
		Short: "Serve Jupyter clients (Jupyter runs this for you)",
		Long: `Serve Jupyter clients on the sockets that a connection file names.

Jupyter runs this command once 'basinbook install' has registered the kernel.
Cells run in the current folder. Further arguments, which some clients add, are ignored.`,
		Example: `  basinbook kernel connection.json &
  jupyter console --existing connection.json`,
		Args:               cobra.MinimumNArgs(1),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE:               serveKernel,
	}
}

func serveKernel(cmd *cobra.Command, args []string) error {
	log.SetPrefix("basinbook: ")
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM)
	defer stop()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	kernel.AfterParent(stop)

	k, err := listen(args[0])
	if err != nil {
		return err
	}
	defer k.Close()
	go func() {
		for range interrupts {
			k.Interrupt()
		}
	}()

	w, err := worker.Start(worker.Options{})
	if err != nil {
		return err
	}
	k.Serve(ctx, kernelInfo(cmd.Root().Version), evaluator{w})
	return w.Close()
}

func listen(connectionFile string) (*kernel.Kernel, error) {
	connection, err := kernel.ReadConnection(connectionFile)
	if err != nil {
		return nil, err
	}
	return kernel.Listen(connection)
}

func kernelInfo(version string) kernel.Info {
	goVersion := strings.TrimPrefix(toolchain.GoVersion("."), "go")
	return kernel.Info{
		Implementation: "basinbook",
		Version:        version,
		Banner:         "basinbook, on Go " + goVersion + ". Type %help for the magics, or a name and ? for its documentation.",
		Language: kernel.Language{
			Name: "go", Version: goVersion, MIMEType: "text/x-go", FileExtension: ".go", CodeMirrorMode: "go", PygmentsLexer: "go",
		},
		HelpLinks: []kernel.HelpLink{
			{Text: "Go language", URL: "https://go.dev/ref/spec"},
			{Text: "Go standard library", URL: "https://pkg.go.dev/std"},
		},
	}
}
