//! The population plot, which is also the timeline's scrubber.

use eframe::egui::{
    Align2, CursorIcon, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2,
    WidgetInfo, vec2,
};
use egui_plot::{Line, LineStyle, Plot, PlotBounds, VLine};
use lidka_host::protocol::{self, Action, Input};

use crate::desk::Desk;
use crate::style::{self, CONTROL_RADIUS, Colours};
use crate::widgets::{Tip, paint_text};

pub fn show(ui: &mut Ui, desk: &mut Desk, size: Vec2) {
    let (view, colours) = (desk.view, Colours::of(ui));
    let (rect, _) = ui.allocate_exact_size(size.max(vec2(40.0, 0.0)), Sense::hover());
    ui.painter().rect(
        rect,
        CONTROL_RADIUS,
        colours.sunken,
        Stroke::new(1.0, colours.border),
        StrokeKind::Inside,
    );
    let inside = rect.shrink2(vec2(10.0, 0.0));
    let faint = (style::small(), colours.muted);
    let (first, last) = match view.plot.generations[..] {
        [first, .., last] if first < last => (first, last),
        _ => {
            let hint = if inside.width() > 220.0 {
                "Run, then drag here to go back in time"
            } else {
                "Timeline"
            };
            paint_text(ui, inside, Align2::CENTER_CENTER, hint, faint, 1);
            return;
        }
    };
    let axis = inside.with_min_y(rect.bottom() - 16.0).with_max_y(rect.bottom() - 1.0);
    let curve = inside.with_min_y(rect.top() + 4.0).with_max_y(axis.top());
    draw_curve(ui, desk, curve, (first, last));
    paint_text(ui, axis, Align2::LEFT_CENTER, &view.plot.ends[0], faint.clone(), 1);
    paint_text(ui, axis, Align2::RIGHT_CENTER, &view.plot.ends[1], faint.clone(), 1);
    if view.controls.log_plot {
        paint_text(ui, axis, Align2::CENTER_CENTER, "log", faint, 1);
    }
    let along = ((view.status.position - first) / (last - first)).clamp(0.0, 1.0);
    let x = curve.left() + curve.width() * along as f32;
    ui.painter().vline(x, curve.y_range(), Stroke::new(1.5, colours.text));
    ui.painter().circle_filled([x, curve.bottom() - 2.0].into(), 4.0, colours.text);

    let response = ui.interact(rect, ui.scope_id().with("scrubber"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
    let generation_at = |x: f32| {
        (first + (last - first) * f64::from((x - curve.left()) / curve.width()).clamp(0.0, 1.0))
            .round()
    };
    if let Some(x) = scrubbed_to(ui, &response) {
        desk.ask(Input::Scrub { generation: generation_at(x) });
    }
    if response.secondary_clicked() {
        desk.ask(Action::LogPlot);
    }
    if let Some(pointer) = response.hover_pos() {
        let text = format!(
            "Go to generation {}\nRight-click for a linear or logarithmic scale.",
            protocol::Plot::label(generation_at(pointer.x))
        );
        response
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .tip_with(|response| response.on_hover_text_at_pointer(text));
    }
}

/// Where the handle was just put. In a quick flick, the last move comes with the release.
fn scrubbed_to(ui: &Ui, response: &Response) -> Option<f32> {
    let pointer = ui.input(|input| input.pointer.clone());
    let held = response.is_pointer_button_down_on() && pointer.primary_down();
    let was_held =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(response.id), held));
    let moved = pointer.primary_pressed() || pointer.delta().x != 0.0;
    pointer
        .interact_pos()
        .filter(|_| response.clicked() || (held || was_held) && moved)
        .map(|place| place.x)
}

fn draw_curve(ui: &mut Ui, desk: &Desk, rect: Rect, (first, last): (f64, f64)) {
    let (plot, colours) = (&desk.view.plot, Colours::of(ui));
    let height =
        |population: f64| if desk.view.controls.log_plot { population.ln_1p() } else { population };
    let top = plot.populations.iter().map(|&population| height(population)).fold(1.0, f64::max);
    // In shares of the plot, since its painter has no room for numbers such as 2^200.
    let along = |generation: f64| (generation - first) / (last - first);
    let samples = plot.generations.iter().zip(&plot.populations);
    let points: Vec<[f64; 2]> = samples
        .map(|(&generation, &population)| [along(generation), height(population) / top])
        .collect();
    let bare = Plot::new("population")
        .min_size(Vec2::ZERO)
        .width(rect.width())
        .height(rect.height())
        .sense(Sense::empty())
        .show_background(false)
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .show_y(false);
    bare.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), |chart| {
        chart.set_plot_bounds(PlotBounds::from_min_max([0.0, 0.0], [1.0, 1.06]));
        chart.line(
            Line::new("", points)
                .color(colours.accent)
                .width(1.5)
                .fill(0.0)
                .fill_alpha(0.14)
                .allow_band(false),
        );
        for &edit in &plot.edits {
            chart.vline(
                VLine::new("", along(edit)).color(colours.warning).style(LineStyle::dashed_dense()),
            );
        }
    });
}
