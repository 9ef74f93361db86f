"""Types into jupyter console on a terminal."""

import os
import sys

import pexpect

# The console's handler of Ctrl-C deadlocks if the signal comes while the console holds one of its own locks.
# So the same call is made from a thread.
CONSOLE = """
import threading
from jupyter_console.app import ZMQTerminalIPythonApp as App
App.handle_sigint = lambda app, *_: threading.Thread(target=app.kernel_manager.interrupt_kernel).start()
App.launch_instance()
"""

console = pexpect.spawn(
    sys.executable,
    ["-c", CONSOLE, "--kernel=basinbook", "--simple-prompt", "--no-confirm-exit"],
    env=os.environ | {"TERM": "dumb"},
    encoding="utf-8",
    timeout=120,
)
console.logfile_read = sys.stdout


def enter(count, line):
    console.expect_exact(f"In [{count}]:")
    console.sendline(line)


console.expect_exact("basinbook, on Go")
enter(1, "x := 6 * 7; x")
console.expect(r"Out\[1\]: .*42")

enter(2, 'var name string; fmt.Println("Who" + "?"); fmt.Scan(&name); fmt.Println("Hello,", name)')
console.expect_exact("Who?")
console.sendline("gopher")
console.expect_exact("Hello, gopher")

enter(3, 'fmt.Println("spin" + "ning"); for {}')
console.expect_exact("spinning")
console.sendintr()
console.expect("(?i)interrupted")

enter(4, 'defer func() { for {} }(); fmt.Println("spin" + "ning"); for {}')
console.expect_exact("spinning")
console.sendintr()
console.expect_exact("Interrupt again")
console.sendintr()
console.expect("(?i)interrupted")

enter(5, "x + 1")
console.expect(r"Out\[5\]: .*43")
enter(6, "exit")
console.expect(pexpect.EOF)
assert console.wait() == 0
