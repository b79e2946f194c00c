"""Ports of R's vegan package."""

lazy from rparity.vegan._adonis import Adonis2, adonis2
lazy from rparity.vegan._anosim import Anosim, AnosimSummary, anosim
lazy from rparity.vegan._betadisper import Betadisper, betadisper
lazy from rparity.vegan._decostand import decostand, wisconsin
lazy from rparity.vegan._diversity import diversity, specnumber
lazy from rparity.vegan._mantel import Mantel, mantel
lazy from rparity.vegan._meandist import Meandist, MeandistSummary, meandist
lazy from rparity.vegan._mrpp import Mrpp, mrpp
lazy from rparity.vegan._permutations import How, how
lazy from rparity.vegan._permutest import Permutest, permutest
lazy from rparity.vegan._vegdist import Vegdist, vegdist

__all__ = [
    "Adonis2",
    "Anosim",
    "AnosimSummary",
    "Betadisper",
    "How",
    "Mantel",
    "Meandist",
    "MeandistSummary",
    "Mrpp",
    "Permutest",
    "Vegdist",
    "adonis2",
    "anosim",
    "betadisper",
    "decostand",
    "diversity",
    "how",
    "mantel",
    "meandist",
    "mrpp",
    "permutest",
    "specnumber",
    "vegdist",
    "wisconsin",
]
