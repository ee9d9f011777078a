"""Dragging something onto a window as a file manager does, by X11's XDND protocol."""

from ctypes import POINTER, byref, c_ubyte, c_ulong, cast

from pyglet.libs.x11 import xlib

from tests.support.program import eventually

_ATOM = 4


def drop(display, window, data, formats):
    """Returns whether the window, once it has finished, says that it took the data."""
    server = xlib.XOpenDisplay(display.encode())
    source = xlib.XCreateSimpleWindow(server, xlib.XDefaultRootWindow(server), 0, 0, 1, 1, 0, 0, 0)

    def atom(name):
        return xlib.XInternAtom(server, name.encode(), False)

    def put(owner, name, kind, bits, values):
        xlib.XChangeProperty(server, owner, name, kind, bits, 0, cast(values, POINTER(c_ubyte)), len(values))

    def send(name, *words):
        message = (event := xlib.XEvent()).xclient
        message.type, message.window, message.format = xlib.ClientMessage, window, 32
        message.message_type, message.data.l[: 1 + len(words)] = atom(name), (source, *words)
        xlib.XSendEvent(server, window, False, 0, byref(event))

    def receive():
        eventually(lambda: xlib.XPending(server))
        xlib.XNextEvent(server, byref(event := xlib.XEvent()))
        return event

    try:
        offered = [atom(name) for name in formats]
        put(source, atom("XdndTypeList"), _ATOM, 32, (c_ulong * len(offered))(*offered))
        xlib.XSetSelectionOwner(server, atom("XdndSelection"), source, 0)
        send("XdndEnter", 5 << 24 | (len(offered) > 3), *offered[:3])
        send("XdndPosition", 0, 0, 0, atom("XdndActionCopy"))
        assert receive().xclient.message_type == atom("XdndStatus")
        send("XdndDrop")
        if (event := receive()).type == xlib.SelectionRequest:
            asked, answer = event.xselectionrequest, xlib.XEvent()
            put(asked.requestor, asked.property, asked.target, 8, data.encode())
            answer.type = xlib.SelectionNotify
            for name in ("requestor", "selection", "target", "property"):
                setattr(answer.xselection, name, getattr(asked, name))
            xlib.XSendEvent(server, asked.requestor, False, 0, byref(answer))
            event = receive()
        assert event.xclient.message_type == atom("XdndFinished")
        return bool(event.xclient.data.l[1])
    finally:
        xlib.XCloseDisplay(server)
