"""The rpy2 transport: a script for any Python that has rpy2. It must not import rparity."""

import sys

if __name__ == "__main__":
    from rpy2 import rinterface
    from rpy2.rinterface_lib import embedded

    driver, folder, *options = sys.argv[1:]
    embedded.set_initoptions(("rpy2", "--quiet", "--no-echo", *options))
    rinterface.initr(interactive=False)
    # Disable source references, as Rscript does. If they were kept, `audit` would identify the
    # driver as the user's script.
    rinterface.evalr("options(keep.source = FALSE)")
    answer = rinterface.baseenv["source"](driver)[0](driver, folder)
    sys.stdout.flush()
    for _ in sys.stdin:
        answer()
        sys.stdout.flush()
