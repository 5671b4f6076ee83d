// Findings as one web page, with no script and no other file. Every text from outside passes through html_escaped().
#include <algorithm>
#include <array>
#include <cmath>

#include "base/formatted.hpp"
#include "base/html.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "frames/formats.hpp"
#include "report/charts.hpp"
#include "report/folder.hpp"
#include "report/report.hpp"

namespace cu2cl::verify {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --dim: #5d6877; --line: #dfe3e9;
  --good: #17753d; --bad: #c22a2a; --max: #2b66c4; --rms: #8d99ab }
@media (prefers-color-scheme: dark) { :root { --page: #13161b; --card: #1c2027; --ink: #e4e8ee; --dim: #9aa5b4;
  --line: #323945; --good: #4cc07a; --bad: #ff7070; --max: #6ea3f5 } }
body { margin: 0 auto; padding: 20px; max-width: 1140px; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 24px; margin: 0 0 8px } h2 { font-size: 19px; margin: 0 0 8px } h3 { font-size: 15px; margin: 14px 0 4px }
a { color: inherit } p { margin: 6px 0 }
section { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: 14px 18px; margin: 14px 0;
  overflow-x: auto }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 14px; margin: 0 } dd { margin: 0 }
dt, th, figcaption, .dim { color: var(--dim); font-size: 13px; font-weight: normal } dt { line-height: 22px }
.same { color: var(--good) } .different { color: var(--bad); font-weight: 600 }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: 4px 10px; text-align: right } td { border-top: 1px solid var(--line) }
tr > :nth-child(-n+2) { text-align: left }
pre { font-size: 13px; margin: 4px 0 8px; white-space: pre-wrap }
.row { display: grid; grid-template-columns: repeat(auto-fit, minmax(240px, 1fr)); gap: 14px } figure { margin: 0 }
.image { position: relative }
.image img { display: block; width: 100%; min-height: 24px; max-height: 520px; image-rendering: pixelated }
.image i { position: absolute; width: 18px; height: 18px; margin: -11px; border: 2px solid #3fe0ff; border-radius: 50% }
svg { width: 100% } svg text { fill: var(--dim); font-size: 11px } .grid { stroke: var(--line) }
.max { fill: var(--max) } .rms { fill: var(--rms) } .failed { fill: var(--bad) }
polyline.max { fill: none; stroke: var(--max) } polyline.rms { fill: none; stroke: var(--rms) }
.broken { stroke: var(--bad); stroke-dasharray: 3 3 }
</style>
)";

std::string base64(const std::string& bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < count; ++i) group |= static_cast<std::uint8_t>(bytes[at + i]) << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

using Colour = std::array<double, 3>;

/// An even ramp through `stops`, then the colour of NaN.
std::vector<std::uint8_t> palette(const std::vector<Colour>& stops) {
    std::vector<std::uint8_t> bytes;
    for (int shade = 0; shade <= Picture::brightest; ++shade) {
        const double position = static_cast<double>(shade * (stops.size() - 1)) / Picture::brightest;
        const std::size_t stop = std::min(static_cast<std::size_t>(position), stops.size() - 2);
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const double level =
                std::lerp(stops[stop][channel], stops[stop + 1][channel], position - static_cast<double>(stop));
            bytes.push_back(static_cast<std::uint8_t>(std::round(level)));
        }
    }
    bytes.insert(bytes.end(), {0, 255, 90});
    return bytes;
}

std::string picture_row(const Picture& picture, bool marked) {
    const std::vector<std::uint8_t> grey = palette({{0, 0, 0}, {255, 255, 255}});
    const std::vector<std::uint8_t> heat =
        palette({{0, 0, 0}, {50, 15, 100}, {170, 40, 100}, {245, 130, 30}, {255, 250, 190}});
    const std::string mark =
        formatted(R"(<i style="left:{:.2f}%;top:{:.2f}%"></i>)", 100 * picture.mark_x, 100 * picture.mark_y);
    const auto figure = [&](const char* name, const std::vector<std::uint8_t>& pixels,
                            const std::vector<std::uint8_t>& colours, const std::string& caption) {
        return formatted(R"(<figure><div class="image"><img alt="{0}" src="data:image/png;base64,{1}">{2}</div>)"
                         "<figcaption><b>{0}</b> {3}</figcaption></figure>\n",
                         name, base64(encode_png(pixels, picture.width, colours)), marked ? mark : "", caption);
    };
    const std::string values = formatted("{} {:.3g} to {:.3g}{}", picture.magnitudes ? "magnitude" : "values",
                                         picture.black, picture.white, picture.logarithmic ? ", log scale" : "");
    const std::string errors = picture.hottest == 0
                                   ? "no finite error"
                                   : formatted("{:.1e} (black) to {:.1e}, log scale",
                                               picture.hottest / std::pow(10, Picture::error_decades), picture.hottest);
    return formatted(
        R"(<div class="row">{}{}{}</div><p class="dim">{} {} &times; {}.{} Green is NaN or infinite.</p>)",
        figure("Reference", picture.reference, grey, values), figure("Port", picture.port, grey, "on the same scale"),
        figure("Difference", picture.error, heat, errors), picture.folded ? "One dimension, folded to" : "Size",
        picture.columns, picture.rows, marked ? " The ring marks the worst element." : "");
}

std::string verdict(bool same) {
    return same ? R"(<span class="same">same</span>)" : R"(<span class="different">different</span>)";
}

std::string subject_name(const Subject& subject) {
    return subject.kernel.empty() ? "Frames" : html_escaped(subject.kernel);
}

std::string packet_cells(const Subject& subject, std::uint64_t all_packets) {
    if (all_packets == 0) return "";
    if (subject.packets == 0) return "<td>&ndash;<td>&ndash;<td>&ndash;";
    return formatted("<td>{}<td>{}<td>{:.0f}%", grouped(subject.packets), grouped(subject.packets_a_launch()),
                     100.0 * static_cast<double>(subject.packets) / static_cast<double>(all_packets));
}

std::string overview(const Findings& findings) {
    const std::uint64_t packets = findings.overall().packets;
    std::string html = formatted(
        "<section><table><tr><th>{}<th>Verdict<th>{}<th>Differing<th>Differing elements"
        "<th>NaN or infinite<th>Max error<th>RMS error<th>Lowest PSNR{}\n",
        findings.of_kernels() ? "Kernel" : "", findings.of_kernels() ? "Launches" : "Frames",
        packets != 0 ? "<th>Packets<th>A launch<th>Share" : "");
    for (const Subject& subject : findings.subjects()) {
        const Measurement& total = subject.total;
        html += formatted(
            R"(<tr><td><a href="#s{}">{}</a><td>{}<td>{}<td>{}<td>{} of {}<td>{}<td>{:.3g}<td>{:.3g}<td>{}{})"
            "\n",
            &subject - findings.subjects().data(), subject_name(subject), verdict(subject.failed == 0),
            grouped(subject.checked), grouped(subject.failed), grouped(total.differing), grouped(total.elements),
            grouped(total.non_finite), total.max_error, total.rms_error,
            std::isfinite(total.psnr) ? formatted("{:.1f} dB", total.psnr) : "&ndash;", packet_cells(subject, packets));
    }
    html += "</table>";
    for (const std::string& note : findings.notes()) html += formatted("<p class=\"dim\">{}</p>\n", html_escaped(note));
    return html + "</section>\n";
}

std::string check_html(std::string_view role, const Check& check) {
    const std::string text = check_text(check);
    return formatted("<h3>{}: {}</h3><pre>{}</pre>\n", role, html_escaped(check.label()),
                     html_escaped(text.substr(text.find('\n') + 1)));
}

std::string details(const Subject& subject, std::ptrdiff_t index) {
    std::string html = formatted(R"(<section id="s{}"><h2>{}: {}</h2><div class="row">)"
                                 "<figure><figcaption><b>Error over frames</b>: maximum (blue, or red if it fails) "
                                 "and RMS (grey)</figcaption>{}</figure>"
                                 "<figure><figcaption><b>ULP histogram</b>: values that are up to this far "
                                 "apart</figcaption>{}</figure></div>\n",
                                 index, subject_name(subject), verdict(subject.failed == 0), error_chart(subject),
                                 ulp_chart(subject.total.ulps));
    const auto is_first = [&](const Exhibit& exhibit) {
        return exhibit.check.label() == subject.first_failure->label();
    };
    if (subject.first_failure && std::none_of(subject.exhibits.begin(), subject.exhibits.end(), is_first)) {
        html += check_html("First to differ", *subject.first_failure);
    }
    for (const Exhibit& exhibit : subject.exhibits) {
        html += check_html(&exhibit == subject.exhibits.data() ? "Worst" : "Next worst", exhibit.check);
        if (exhibit.picture)
            html += picture_row(*exhibit.picture, exhibit.check.worst_output()->result.worst.has_value());
    }
    return html + "</section>\n";
}

}  // namespace

std::string write_page(const Findings& findings, const std::string& folder) {
    std::string html(head);
    html += formatted(
        "<title>cu2cl: {0}</title></head><body>\n<h1 class=\"{1}\">{0}</h1>\n"
        "<dl><dt>Reference<dd>{2}<dt>Port<dd>{3}<dt>Tolerance<dd>{4}</dl>\n",
        findings.headline(), findings.same() ? "same" : "different", html_escaped(findings.reference),
        html_escaped(findings.port), tolerance_text(findings.tolerance()));
    html += overview(findings);
    for (const bool failing : {true, false}) {
        for (const Subject& subject : findings.subjects()) {
            if ((subject.failed != 0) == failing) html += details(subject, &subject - findings.subjects().data());
        }
    }
    html += "</body></html>\n";
    report_folder(folder).write(report_name, {html});
    return folder + (folder.ends_with('/') ? "" : "/") + report_name;
}

}  // namespace cu2cl::verify
