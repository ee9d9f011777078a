"""Help text and docs/reference.md, generated from the tables of commands and settings."""

from terrain_demo.console.keys import KEYS, MOTIONS
from terrain_demo.console.table import COMMANDS
from terrain_demo.setting_table import TOPICS
from terrain_demo.settings import DECLARED, Settings

_PLACES = {
    "anywhere": "Commands",
    "land": "Commands that change the land",
    "window": "Commands in the window",
    "shared": "Commands for shared flight",
}
_REMAKES = {"scene": "rebuilds the scene", "land": "reopens the land", "program": "needs a restart"}


def explanation(name: str, settings: Settings) -> str:
    """Return the help for one setting: its value, its default, its meaning and its range."""
    declared = DECLARED[name].metadata
    change = f" A change {_REMAKES[declared['remakes']]}." if declared["remakes"] in _REMAKES else ""
    return (
        f"{name} is {settings.written()[name]}; the default is {Settings().written()[name]}.\n"
        f"  {declared['help']}. It takes {declared['kind'].allowed}.{change}"
    )


def page() -> str:
    """Return the Markdown of docs/reference.md."""
    lines = [
        "# Reference",
        "",
        "Every command and setting of [the console](console.md) and of cfg files. This page is the output of",
        "`python -m terrain_demo.console.reference`.",
        "† marks what `./terrain.cfg` may not do when it is read unasked.",
    ]
    for place, title in _PLACES.items():
        rows = [
            f"| `{each}`{' †' * each.needs_trust} | {each.help} |"
            for each in COMMANDS.values()
            if each.place == place
        ]
        lines += ["", f"## {title}", "", "| Command | Does |", "|---|---|", *rows] if rows else []
    lines += ["", "## Settings"]
    defaults = Settings().written()
    for topic, names in TOPICS.items():
        heading = str(topic.__doc__).removesuffix(".")
        lines += ["", f"### {heading}", "", "| Setting | Default | Takes | Is | A change |", "|---" * 5 + "|"]
        for name in names:
            each = DECLARED[name].metadata
            cells = defaults[name], each["kind"].allowed, each["help"], _REMAKES.get(each["remakes"], "")
            lines.append(f"| `{name}` | {' | '.join(cells)} |")
    named = ", ".join(key for key in KEYS if len(key) > 1 and not key[1:].isdigit())
    lines += ["", "## Keys", "", f"`bind` takes A to Z, 0 to 9, F1 to F12, {named}."]
    lines += ["", f"These act while their key is held: {', '.join(f'`{each}`' for each in MOTIONS)}."]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page())
