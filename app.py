"""The dashboard's entry point: the navigation table, behind the gate that checks who is asking."""

from importlib.resources import files

import streamlit as st

from pages.frame import show
from pages.navigation import PAGES
from pages.warming import warm_up
from webst_core.hosting.server import server_parts


def main() -> None:
    # A file, because Streamlit fetches an emoji or Material icon from an outside host.
    st.set_page_config(page_icon=str(files("pages") / "icon.svg"), layout="wide")
    pages = {
        step: st.Page(step.script, title=f"{step.title} · Webst", url_path=step.name)
        for step in PAGES
    }
    current = st.navigation(list(pages.values()), position="hidden")
    show(current, next(step for step, page in pages.items() if page is current))


if __name__ == "__main__":  # under AppTest
    main()
else:  # a callable stops Streamlit from serving pages/*.py without passing through main()
    app = st.App(main, **server_parts())
    warm_up()
