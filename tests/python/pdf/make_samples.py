"""Writes the PDFs in this folder. It needs Chromium, and reportlab and pypdfium2 from pip."""

import subprocess
import tempfile
from pathlib import Path

import pypdfium2
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

HERE = Path(__file__).resolve().parent
INVOICE = """<meta charset=utf-8><p>Invoice 2026-001<p>Müller &amp; Söhne, office 𝐀
<p style="width:5em">ACME-Holdings<p>Volume: 10<sup>3</sup> litres
<table><tr><td>Bolt<td>12<td>3.50<tr><td>Nut<td>7<td>-1,250.00</table>
<p style="break-before:page"><p style="break-before:page">Total: 1,292.00"""


def print_invoice():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page.html").write_text(INVOICE)
        options = ["--headless", "--no-sandbox", "--no-pdf-header-footer", "--user-data-dir=user"]
        output = f"--print-to-pdf={HERE / 'invoice.pdf'}"
        subprocess.run(["chromium", *options, output, "page.html"], cwd=folder, check=True)


def write(name, *pages, **options):
    canvas = Canvas(str(HERE / name), invariant=True, **options)
    for page in pages:
        for draw in page:
            draw(canvas)
        canvas.showPage()
    canvas.save()


def text(canvas):
    canvas.drawString(200, 500, "Total: 12.50")


def stamp(canvas):
    canvas.drawString(200, 20, "Scanned on 2026-03-01, sheet 3")


def scan(canvas, width=595, height=842):
    picture = pypdfium2.PdfDocument(HERE / "invoice.pdf")[0].render(0.3, grayscale=True).to_pil()
    canvas.drawImage(ImageReader(picture), 0, 0, width, height)


def logo(canvas):
    scan(canvas, 60, 60)


def nested_scan(canvas):
    canvas.beginForm("sheet")
    scan(canvas, 59, 84)
    canvas.endForm()
    canvas.scale(10, 10)
    canvas.doForm("sheet")


def shapes(canvas):
    for place in range(400):
        canvas.circle(100 + place % 40 * 10, 500 - place // 40 * 12, 3)


def form(canvas):
    canvas.drawString(200, 500, "Application")
    canvas.acroForm.textfield(name="f1", tooltip="Full name", value="Zoë Marsh", y=400)
    canvas.acroForm.textfield(name="city", y=350)
    canvas.acroForm.checkbox(name="resident", checked=True, y=300)
    canvas.acroForm.checkbox(name="student", y=250)
    for y, size in [(200, "small"), (150, "large")]:
        canvas.acroForm.radio(name="size", value=size, selected=size == "large", y=y)
    canvas.freeTextAnnotation(contents="Paid in cash", DA="/Helv 10 Tf", Rect=(300, 50, 500, 80))


if __name__ == "__main__":
    print_invoice()
    write("scan.pdf", [scan])
    write("partly-scanned.pdf", [text], [scan], [scan, stamp], [text], [nested_scan], [shapes])
    write("pictures.pdf", [scan, text], [logo], [stamp])
    write("form.pdf", [form])
    write("encrypted.pdf", [text], encrypt="open sesame")
