"""Imports the libraries once, and then runs each caller's script in a fork. It is a script, for either Python."""

import atexit
import builtins
import gc
import hashlib
import marshal
import os
import runpy
import select
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import yaml

LIBRARIES = (
    *("jinja2.nativetypes", "cryptography.hazmat.primitives.kdf.pbkdf2", "multiprocessing.queues"),
    *("keystoneauth1.identity", "keystoneauth1.loading", "dogpile.cache", "platformdirs", "netaddr", "jmespath"),
    *("paramiko", "ncclient.manager", "lxml.etree", "pylibsshext.session"),
)
_FOLDER = Path.cwd()


def kept_for(module, function):
    """The pure function, with its results kept on disk whenever that module of Ansible's calls it."""

    def keeping(*arguments, **options):
        if not sys._getframe(1).f_globals.get("__name__", "").endswith(module):
            return function(*arguments, **options)
        key = (sys.version, module, arguments, sorted(options.items()))
        kept = _FOLDER / hashlib.sha256(repr(key).encode()).hexdigest()
        if not kept.exists():
            unfinished = kept.with_suffix(f".{os.getpid()}")
            unfinished.write_bytes(marshal.dumps(function(*arguments, **options)))
            unfinished.replace(kept)
        return marshal.loads(kept.read_bytes())

    return keeping


def next_caller(listener):
    """Returns in a fork for each caller. The server itself exits when its standard input ends."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        for name in LIBRARIES:
            with suppress(ImportError):
                import_module(name)
        gc.freeze()
        caller, _ = listener.accept()
        if not os.fork():
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return caller
        caller.close()
    sys.exit()


def attend(caller):
    """Returns in a further fork. This one stays to tell the caller how that ended, or to kill it if the caller goes."""
    if not (script := os.fork()):
        return
    if caller in select.select([caller, os.pidfd_open(script)], [], [])[0]:
        os.kill(script, signal.SIGKILL)
    else:
        caller.send(bytes([os.waitstatus_to_exitcode(os.waitpid(script, 0)[1]) % 256]))
    os._exit(0)


def main():
    caller = next_caller(socket.socket(fileno=int(sys.argv[1])))
    with caller, caller.makefile("rb") as request:
        streams = socket.recv_fds(caller, 1, 3)[1]
        sys.argv, folder, environment = marshal.load(request)
        attend(caller)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    for name, number in (("stdout", 1), ("stderr", 2)):
        stream = os.fdopen(number, "w", buffering=1, closefd=False)
        vars(sys).update({name: stream, f"__{name}__": stream})
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    # Otherwise a second checkout that shares this Python would test the first one's collection.
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    # The product keeps its own bytecode, as it does for a user.
    sys.dont_write_bytecode = False
    # In every process, Ansible would compile the other collections again, and parse its own long table of redirects.
    builtins.compile = kept_for("._collection_finder", compile)
    yaml.load = kept_for("._collection_meta", yaml.load)
    gc.set_threshold(100_000)
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as end:
        if isinstance(end.code, int):
            # To take the libraries apart would copy every page that we share with the server.
            atexit._run_exitfuncs()
            sys.stdout.flush()
            os._exit(end.code)
        raise


if __name__ == "__main__":
    main()
