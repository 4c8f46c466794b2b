//! The window's state, and the order of one frame: read input, gather news, draw, do what was asked.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{
    Align2, CentralPanel, Context, Popup, Rect, Role, Sense, Theme, Ui, ViewportCommand, WidgetInfo,
};
use lidka_host::Client;
use lidka_host::protocol::{Action, Effect, Input, Level, Panel, View};
use lidka_render::Frame;

use crate::board::{self, Board};
use crate::desk::{Desk, Request};
use crate::dialogs::Dialogs;
use crate::input::{Keyboard, Reader};
use crate::keys::Pacer;
use crate::notices::Notices;
use crate::pickers::{Picked, Picker, Purpose};
use crate::sharing::{Reach, Sharing};
use crate::side::Side;
use crate::top_bar::Surroundings;
use crate::{Options, floating, style, top_bar, transport};

/// Everything in the window. [`run`](crate::run) shows one; tests drive one directly.
pub struct Window {
    ctx: Context,
    client: Client,
    view: View,
    board: Board,
    /// Where the board was last drawn, and at how many pixels a point.
    placed: (Rect, f32),
    reader: Reader,
    side: Side,
    dialogs: Dialogs,
    notices: Notices,
    sharing: Sharing,
    picker: Option<Picker>,
    typed_paths: bool,
    system_theme: Option<Theme>,
    title: String,
    may_close: bool,
}

impl Window {
    /// Joins `board` as its owner, and sets up `ctx` with the window's fonts and colours.
    pub fn new(ctx: &Context, board: &lidka_host::Board, options: Options) -> Self {
        style::install(ctx);
        ctx.add_plugin(Pacer::default());
        // Quitting is an action like any other, which asks about unsaved work.
        ctx.options_mut(|options| options.quit_shortcuts.clear());
        let waker = ctx.clone();
        Self {
            ctx: ctx.clone(),
            client: board.connect(lidka_host::Role::Owner, move || waker.request_repaint()),
            view: View::default(),
            board: Board::default(),
            placed: (Rect::NOTHING, 0.0),
            reader: Reader::default(),
            side: Side::default(),
            dialogs: Dialogs::default(),
            notices: Notices::default(),
            sharing: Sharing::new(options.serve),
            picker: None,
            typed_paths: options.typed_paths,
            system_theme: None,
            title: String::new(),
            may_close: false,
        }
    }

    /// The frame that is on screen.
    pub fn frame(&self) -> Option<&Frame> {
        self.board.frame()
    }

    /// Whether no step, jump or job is pending.
    pub fn is_idle(&self) -> bool {
        self.client.is_idle()
    }

    /// Handles this frame's input and draws the whole window.
    pub fn show(&mut self, ui: &mut Ui) {
        if !style::is_installed(&self.ctx) {
            return self.ctx.request_repaint();
        }
        self.read_input();
        self.gather_news();
        if ui.visuals().dark_mode != self.view.controls.dark {
            self.ctx.set_theme(Theme::from_dark_mode(self.view.controls.dark));
            ui.set_style(self.ctx.global_style());
        }

        let view = self.view.clone();
        let mut desk = Desk { view: &view, requests: Vec::new() };
        let around = Surroundings {
            side_panel_is_open: self.side.is_open(),
            is_sharing: self.sharing.current.is_some(),
        };
        top_bar::show(ui, &mut desk, &around);
        transport::show(ui, &mut desk);
        self.side.show(ui, &mut desk);
        let board = CentralPanel::no_frame().show(ui, |ui| self.show_board(ui)).inner;
        floating::show(ui, &mut desk, board);
        self.notices.show(ui, &mut desk, board);
        self.dialogs.show(ui, &mut desk, self.sharing.current.as_ref());

        for request in desk.requests {
            self.carry_out(request);
            self.ctx.request_repaint();
        }
        self.reader.keyboard = self.keyboard();
    }

    fn read_input(&mut self) {
        let system_theme = self.ctx.system_theme().unwrap_or(Theme::Dark);
        if self.system_theme.replace(system_theme) != Some(system_theme) {
            self.client.send(Input::SetDark { dark: system_theme == Theme::Dark });
        }
        for input in self.reader.read(&self.ctx, self.placed.0) {
            self.carry_out(input.into());
        }
        if self.reader.clipboard_was_empty(&self.ctx) {
            self.notify(Level::Warning, "The clipboard holds no text.");
        }
        let dropped = self.ctx.input(|input| input.raw.dropped_files.clone());
        for (index, file) in dropped.iter().enumerate() {
            if index > 0 {
                self.client.send(Action::NewTab);
            }
            self.carry_out(Request::OpenPath(file.path().into()));
        }
        self.intercept_close();
        if let Some(picked) = self.picker.as_ref().and_then(Picker::answer)
            && let Some(Picker { purpose, .. }) = self.picker.take()
        {
            match picked {
                Picked::Path(path) => {
                    purpose.request(path).into_iter().for_each(|request| self.carry_out(request))
                }
                Picked::Unavailable => self.dialogs.ask_for_path(purpose),
            }
        }
    }

    /// Turns the close button into the Quit action, and says whether it did.
    fn intercept_close(&mut self) -> bool {
        let closing = self.ctx.input(|input| input.viewport().close_requested()) && !self.may_close;
        if closing {
            self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.client.send(Action::Quit);
        }
        closing
    }

    fn gather_news(&mut self) {
        let update = self.client.poll();
        self.view = update.view;
        if let Some(frame) = update.frame {
            self.board.set_frame(&self.ctx, frame);
        }
        for effect in update.effects {
            self.apply(effect);
        }
        let title = match self.view.tabs.iter().find(|tab| tab.active) {
            Some(tab) => format!("{}{} - lidka", if tab.unsaved { "*" } else { "" }, tab.title),
            None => "lidka".into(),
        };
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn show_board(&mut self, ui: &mut Ui) -> Rect {
        let density = ui.pixels_per_point();
        let rect = ui.max_rect().round_to_pixels(density);
        if self.placed != (rect, density) {
            self.placed = (rect, density);
            let [width, height] =
                [rect.width(), rect.height()].map(|side| (side * density).round() as u32);
            self.client.send(Input::Resize { width, height, density: density.into() });
            self.gather_news();
            self.ctx.request_repaint();
        }
        ui.allocate_rect(rect, Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Board"));
        self.board.paint(ui, rect);
        if self.reader.points_at_board() {
            self.ctx.set_cursor_icon(board::cursor(self.view.pointer.cursor));
        }
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            let colours = style::Colours::of(ui);
            ui.painter().rect_filled(rect, 0, colours.panel.gamma_multiply(0.85));
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Drop to open",
                style::strong(20.0),
                colours.accent,
            );
        }
        rect
    }

    fn keyboard(&self) -> Keyboard {
        let is_asking = self.dialogs.is_open() || self.view.question.is_some();
        if is_asking || Popup::is_any_open(&self.ctx) || self.ctx.text_edit_focused() {
            Keyboard::Elsewhere
        } else if self.ctx.memory(|memory| memory.focused().is_some()) {
            Keyboard::Button
        } else {
            Keyboard::Board
        }
    }

    fn carry_out(&mut self, request: Request) {
        match request {
            Request::Input(input) => {
                if let Input::Action { action } = input
                    && let Some(panel) = action
                        .info()
                        .shows
                        .filter(|_| !self.view.controls.disabled.contains(&action))
                {
                    self.open(panel);
                }
                self.client.send(input);
            }
            Request::OpenPath(path) => {
                if path.is_dir() {
                    self.open(Panel::Files);
                }
                self.client.open_path(&path);
            }
            Request::SaveTo(path) => self.client.save_to(path),
            Request::ChooseFolder => self.choose_path(Purpose::Browse),
            Request::Share(None) => self.sharing.current = None,
            Request::Share(reach) => self.share(reach),
            Request::CopyLink(link) => {
                self.ctx.copy_text(link);
                self.notify(Level::Info, "Copied the link.");
            }
            Request::ToggleSidePanel => self.side.toggle(),
        }
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Notice { level, text } => self.notify(level, text),
            Effect::Show { panel } => self.open(panel),
            Effect::WriteClipboard { text } => self.ctx.copy_text(text),
            Effect::ReadClipboard { open } => self.reader.request_clipboard(&self.ctx, open),
            Effect::ChooseFileToOpen => self.choose_path(Purpose::Open),
            Effect::ChooseFileToSave { name } => self.choose_path(Purpose::Save { name }),
            Effect::Link { fragment } => match self.sharing.link(self.client.board(), &fragment) {
                Ok(link) => {
                    self.ctx.copy_text(link);
                    self.dialogs.show_share(Some(fragment));
                }
                Err(message) => self.notify(Level::Error, message),
            },
            Effect::Share => {
                self.dialogs.show_share(None);
                self.share(None);
            }
            Effect::Quit => {
                self.may_close = true;
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            // Only a page is sent files; the window is asked where to save them.
            Effect::Download { .. } => {}
        }
    }

    fn open(&mut self, panel: Panel) {
        if !self.side.open(panel) {
            self.dialogs.open(panel, &self.view);
        }
    }

    fn share(&mut self, reach: Option<Reach>) {
        if let Err(message) = self.sharing.start(self.client.board(), reach) {
            self.notify(Level::Error, message);
        }
    }

    fn choose_path(&mut self, purpose: Purpose) {
        if self.typed_paths {
            self.dialogs.ask_for_path(purpose);
        } else if self.picker.is_none() {
            self.picker = Some(Picker::open(&self.ctx, purpose));
        } else if let Some(cancel) = purpose.request(None) {
            self.notify(Level::Warning, "Another file dialog is still open.");
            self.carry_out(cancel);
        }
    }

    fn notify(&mut self, level: Level, text: impl Into<String>) {
        self.notices.add(self.ctx.time(), level, text.into());
    }
}

impl eframe::App for Window {
    /// A hidden window is not drawn, but can still be closed from the task bar.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().visible() == Some(false)) && self.intercept_close() {
            self.gather_news();
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, visuals: &eframe::egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
