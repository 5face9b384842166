"""The window: frames go out, key presses and touches come in."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from exhibit.core import system
from exhibit.core.errors import NoScreen
from exhibit.core.geometry import Array
from exhibit.core.pixels import size_of
from exhibit.core.units import Size
from exhibit.stage.box import Box
from exhibit.stage.controls import CLOSE, DRAG, TOUCH, Press

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS", "0")
os.environ.setdefault("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or frames are enlarged
if system.is_plain_x11():
    # X11 takes a finished frame directly, which is never slower than by way of OpenGL.
    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")

import pygame

_INVISIBLE_DRIVERS = ("offscreen", "dummy")


def screens() -> list[str]:
    """The size of each real screen."""
    pygame.display.init()
    if pygame.display.get_driver() in _INVISIBLE_DRIVERS:
        return []
    return [f"{width}x{height}" for width, height in pygame.display.get_desktop_sizes()]


class Window:
    def __init__(self, title: str, size: Size | None, screen: int, unseen_will_do: bool) -> None:
        """Fills the screen, counted from 1, unless given a size."""
        try:
            pygame.display.init()
            # With no screen, SDL picks an invisible driver without a word.
            chosen = unseen_will_do and "SDL_VIDEODRIVER" in os.environ
            if pygame.display.get_driver() in _INVISIBLE_DRIVERS and not chosen:
                raise pygame.error("no display was found")
            screen = min(screen, pygame.display.get_num_displays()) - 1
            pygame.display.set_caption(title)
            flags = 0 if size else pygame.FULLSCREEN
            pygame.display.set_mode(size or (0, 0), flags, display=screen)
        except pygame.error as error:
            raise NoScreen(f"There is no screen to play on: {error}. `render` needs none") from None
        # Even out of hours: SDL can keep a screen awake, but cannot wake one that has slept.
        pygame.display.set_allow_screensaver(False)
        pygame.mouse.set_visible(bool(size))
        pygame.joystick.init()
        self._joysticks: dict[int, pygame.joystick.JoystickType] = {}
        self.needs_redraw = True

    @property
    def size(self) -> Size:
        return pygame.display.get_window_size()

    def show(self, frame: Array, changed: Sequence[Box]) -> None:
        """Sends the screen only what has changed, unless it needs all."""
        if self.needs_redraw:
            changed, self.needs_redraw = [Box(0, 0, *size_of(frame))], False
        if changed and (surface := pygame.display.get_surface()):
            image = pygame.image.frombuffer(frame.data, size_of(frame), "BGRA")
            image.set_alpha(None)  # a plain copy, with no blending
            pygame.display.update([surface.blit(image, box, box) for box in changed])

    def close(self) -> None:
        pygame.display.quit()

    def show_pointer(self, visible: bool) -> None:
        pygame.mouse.set_visible(visible)

    def presses(self, drags: bool = False) -> Iterator[Press]:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                yield Press(CLOSE)
            elif event.type == pygame.KEYDOWN:
                control = bool(event.mod & pygame.KMOD_CTRL)
                yield Press(pygame.key.name(event.key), control, text=event.unicode)
            elif event.type in (pygame.KEYUP, pygame.JOYBUTTONUP):
                yield Press("", released=True)
            elif event.type == pygame.MOUSEBUTTONUP and event.button <= pygame.BUTTON_RIGHT:
                yield Press("", at=event.pos, released=True)
            elif event.type == pygame.MOUSEMOTION and drags and any(event.buttons):
                yield Press(DRAG, at=event.pos)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
                yield Press(TOUCH, at=event.pos)  # SDL reports a touch as a click too
            elif event.type == pygame.JOYBUTTONDOWN:  # most arcade buttons are joysticks
                yield Press(f"button {event.button + 1}")
            elif event.type == pygame.JOYDEVICEADDED:
                with suppress(pygame.error):  # unplugged again, or not this user's to open
                    joystick = pygame.joystick.Joystick(event.device_index)
                    self._joysticks[joystick.get_instance_id()] = joystick
            elif event.type == pygame.JOYDEVICEREMOVED:
                self._joysticks.pop(event.instance_id, None)
            elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSHOWN, pygame.WINDOWRESTORED):
                self.needs_redraw = True
