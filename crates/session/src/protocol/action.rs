//! The one table of commands, which feeds the menus, keys, palette and help of every front end.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Chord, Panel};

/// A row of the action table.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct ActionInfo {
    pub action: Action,
    pub label: &'static str,
    pub help: &'static str,
    pub menu: Menu,
    /// A menu has a separator wherever this changes.
    pub group: u8,
    /// Spelled as [`Chord`] prints them; the first is the one to show.
    pub keys: &'static [&'static str],
    /// The name of a Lucide icon, or empty.
    pub icon: &'static str,
    /// What the front end opens at once, besides sending the action, so that no typing is lost.
    pub shows: Option<Panel>,
    /// Whether it changes the board, which a watcher may not do.
    pub edits: bool,
    /// Whether only the desktop window offers it.
    pub window_only: bool,
}

/// The menus, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub enum Menu {
    File,
    Edit,
    Selection,
    Run,
    View,
    Analyse,
    Help,
}

impl Menu {
    pub const ALL: [Self; 7] =
        [Self::File, Self::Edit, Self::Selection, Self::Run, Self::View, Self::Analyse, Self::Help];

    pub fn label(self) -> &'static str {
        match self {
            Self::File => "File",
            Self::Edit => "Edit",
            Self::Selection => "Selection",
            Self::Run => "Run",
            Self::View => "View",
            Self::Analyse => "Analyse",
            Self::Help => "Help",
        }
    }
}

const PLAIN: ActionInfo = ActionInfo {
    action: Action::Help,
    label: "",
    help: "",
    menu: Menu::Help,
    group: 0,
    keys: &[],
    icon: "",
    shows: None,
    edits: false,
    window_only: false,
};

macro_rules! actions {
    ($($menu:ident $group:literal {
        $($name:ident $label:literal $keys:tt $icon:literal $help:literal
            $(, $field:ident: $value:expr)*;)*
    })*) => {
        /// Something that a menu item, button or key does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
        #[serde(rename_all = "kebab-case")]
        pub enum Action {
            $($(#[doc = $help] $name,)*)*
        }

        impl Action {
            /// Every action, in the order of the menus.
            pub const TABLE: &[ActionInfo] = &[$($(ActionInfo {
                action: Self::$name,
                label: $label,
                help: $help,
                menu: Menu::$menu,
                group: $group,
                keys: &$keys,
                icon: $icon,
                $($field: $value,)*
                ..PLAIN
            },)*)*];
        }
    };
}

impl Action {
    pub fn info(self) -> &'static ActionInfo {
        &Self::TABLE[self as usize]
    }

    /// The action that a key press stands for.
    pub fn for_chord(chord: &Chord) -> Option<Self> {
        let chord = chord.to_string();
        Self::TABLE.iter().find(|info| info.keys.contains(&chord.as_str())).map(|info| info.action)
    }
}

actions! {
    File 0 {
        New "New pattern" ["Alt+N", "Ctrl+N"] "file" "Start again with an empty board.", edits: true;
        Open "Open…" ["Ctrl+O"] "folder-open" "Open a pattern file.", edits: true;
        OpenClipboard "Open clipboard" ["Ctrl+Shift+O"] "" "Open the clipboard's text as a pattern.", edits: true;
        Library "Pattern library" ["P"] "library" "Choose from well-known patterns.", shows: Some(Panel::Library);
        Files "Browse files" [] "folder" "Browse a folder of patterns, and recent files.", shows: Some(Panel::Files), window_only: true;
    }
    File 1 {
        Save "Save" ["Ctrl+S"] "save" "Save the pattern as it is now.";
        SaveAs "Save as…" ["Ctrl+Shift+S"] "" "Save the pattern in a format of your choice.", shows: Some(Panel::Save);
        Export "Export picture…" ["Ctrl+E"] "image" "Make a PNG, an SVG or an animated GIF.", shows: Some(Panel::Export);
    }
    File 2 {
        CopyLink "Copy link" ["Alt+L"] "link" "Copy a link that carries this pattern, its generation and the view.";
        Share "Share this board" [] "share-2" "Let others join this board, live, in a browser.";
        Fork "Fork into a private board" [] "git-fork" "Copy this board into a new tab with a link of its own.";
    }
    File 3 {
        NewTab "New tab" ["Alt+T", "Ctrl+T"] "plus" "Open an empty board beside this one.";
        NextTab "Next tab" ["Alt+PageDown", "Ctrl+Tab"] "" "Show the next tab.";
        PreviousTab "Previous tab" ["Alt+PageUp", "Ctrl+Shift+Tab"] "" "Show the previous tab.";
        CloseTab "Close tab" ["Alt+W", "Ctrl+W"] "x" "Close this tab.";
    }
    File 4 {
        Quit "Quit" ["Ctrl+Q"] "" "Close the window.", window_only: true;
    }
    Edit 0 {
        Undo "Undo" ["Ctrl+Z"] "undo-2" "Take back the last edit, run, reset or change of rule.", edits: true;
        Redo "Redo" ["Ctrl+Shift+Z", "Ctrl+Y"] "redo-2" "Do again what was undone.", edits: true;
    }
    Edit 1 {
        Cut "Cut" ["Ctrl+X"] "scissors" "Move the selection to the clipboard, as RLE.", edits: true;
        Copy "Copy" ["Ctrl+C"] "copy" "Copy the selection, or else the whole pattern, as RLE.";
        Paste "Paste" ["Ctrl+V"] "clipboard-paste" "Float the clipboard's pattern under the pointer; a click lands it.", edits: true;
        Land "Land the paste" [] "check" "Put the floating paste down where it is.", edits: true;
        CyclePasteMode "Next paste mode" ["Shift+M"] "layers" "Paste in or, xor, and, or copy mode.";
        CyclePasteAnchor "Next paste anchor" ["Shift+L"] "anchor" "Hold a paste by its centre or by a corner.";
    }
    Edit 2 {
        DrawTool "Draw" ["F2"] "pencil" "Draw cells; a stroke that starts on a live cell erases.", edits: true;
        LineTool "Line" ["F7"] "slash" "Drag to draw a straight line.", edits: true;
        RectangleTool "Rectangle" ["F8"] "square" "Drag to draw a rectangle; hold Shift to fill it.", edits: true;
        PickTool "Pick state" ["F3"] "pipette" "Click a cell to draw in its state.", edits: true;
        SelectTool "Select" ["F4"] "square-dashed" "Drag to select; drag a selection to move it.";
        PanTool "Pan" ["F5"] "hand" "Drag to move the view.";
        IdentifyTool "Inspect" ["F9"] "scan-search" "Click an object to learn what it is.";
    }
    Edit 3 {
        ChangeRule "Change rule…" ["Alt+R"] "settings-2" "Choose another rule or grid.", shows: Some(Panel::Rule), edits: true;
        ToHistory "Convert to History rule" ["Alt+H"] "" "Switch to the rule that marks every cell that has ever lived.", edits: true;
        FromHistory "Convert from History rule" ["Alt+J"] "" "Return to the two-state rule, keeping the live cells.", edits: true;
    }
    Selection 0 {
        SelectAll "Select all" ["Ctrl+A"] "" "Select the whole pattern.";
        Deselect "Deselect" ["Ctrl+K"] "x" "Select nothing.";
        Shrink "Shrink to fit" ["S"] "shrink" "Shrink the selection to the cells in it.";
    }
    Selection 1 {
        ClearInside "Clear" ["Delete"] "eraser" "Kill the cells in the selection.", edits: true;
        ClearOutside "Clear outside" ["Shift+Delete"] "crop" "Kill the cells outside the selection.", edits: true;
        RandomFill "Random fill" ["Ctrl+5", "Shift+5", "%"] "dices" "Fill the selection, or else the middle of the view, at random.", edits: true;
        RandomFillWith "Random fill with…" [] "" "Choose the density, symmetry and seed of a random fill.", shows: Some(Panel::RandomFill), edits: true;
    }
    Selection 2 {
        FlipHorizontal "Flip left to right" ["X", "Alt+X"] "triangles-centerline-dashed-vertical" "Mirror the selection or paste from left to right.", edits: true;
        FlipVertical "Flip top to bottom" ["Y", "Alt+Y"] "triangles-centerline-dashed-horizontal" "Mirror the selection or paste from top to bottom.", edits: true;
        RotateClockwise "Rotate clockwise" [">"] "rotate-cw" "Turn the selection or paste a quarter turn clockwise.", edits: true;
        RotateAnticlockwise "Rotate anticlockwise" ["<"] "rotate-ccw" "Turn the selection or paste a quarter turn anticlockwise.", edits: true;
    }
    Selection 3 {
        NudgeLeft "Nudge left" ["Alt+ArrowLeft"] "" "Move the selection or paste one cell left.", edits: true;
        NudgeRight "Nudge right" ["Alt+ArrowRight"] "" "Move the selection or paste one cell right.", edits: true;
        NudgeUp "Nudge up" ["Alt+ArrowUp"] "" "Move the selection or paste one cell up.", edits: true;
        NudgeDown "Nudge down" ["Alt+ArrowDown"] "" "Move the selection or paste one cell down.", edits: true;
    }
    Selection 4 {
        AdvanceSelection "Advance the selection" ["Ctrl+Space"] "" "Run only the selection for one generation.", edits: true;
        AdvanceOutside "Advance the rest" ["Shift+Space"] "" "Run all but the selection for one generation.", edits: true;
        Rewind "Rewind…" ["Shift+B"] "history" "Put the selected spaceships and oscillators where they were earlier.", shows: Some(Panel::Rewind), edits: true;
    }
    Run 0 {
        Run "Run or pause" ["Enter"] "play" "Start the pattern running, or pause it.", edits: true;
        Step "Step" ["Space"] "step-forward" "Pause; when paused, go on one generation.", edits: true;
        BigStep "Big step" ["Tab", "\\"] "chevrons-right" "Go on by the step size, and by at least 16 generations.", edits: true;
        Cancel "Stop" ["Escape"] "circle-stop" "Cancel what is pending, or else stop running.";
    }
    Run 1 {
        StepBack "Step back" ["B", "Backspace"] "step-back" "Go back one generation.", edits: true;
        RunBackwards "Play backwards" ["Shift+Enter"] "rewind" "Run back towards the start.", edits: true;
        GoTo "Go to generation…" ["Shift+N"] "milestone" "Jump to any generation, such as 1e12 or 2^100.", shows: Some(Panel::GoTo), edits: true;
        Reset "Reset" ["R", "Ctrl+R"] "skip-back" "Return to the starting pattern.", edits: true;
    }
    Run 2 {
        Faster "Faster" ["+", "="] "plus" "Wait less, then take steps twice as long.", edits: true;
        Slower "Slower" ["-", "_"] "minus" "Take steps half as long, then wait more.", edits: true;
        FullSpeed "As fast as possible" ["U"] "zap" "Take the longest steps that keep the picture moving.", edits: true;
    }
    View 0 {
        ZoomIn "Zoom in" ["]"] "zoom-in" "Double the size of the cells.";
        ZoomOut "Zoom out" ["["] "zoom-out" "Halve the size of the cells.";
        Fit "Fit pattern" ["F"] "maximize" "Show the whole pattern.";
        FitSelection "Fit selection" ["Shift+F"] "" "Show the whole selection.";
        KeepFitted "Keep fitted" ["T"] "locate-fixed" "Keep the whole pattern in view as it runs.";
        Centre "Centre" ["Ctrl+M"] "" "Put the pattern in the middle of the view.";
    }
    View 1 {
        Scale1 "1 pixel a cell" ["1"] "" "Zoom to 1 pixel a cell.";
        Scale2 "2 pixels a cell" ["2"] "" "Zoom to 2 pixels a cell.";
        Scale4 "4 pixels a cell" ["4"] "" "Zoom to 4 pixels a cell.";
        Scale8 "8 pixels a cell" ["8"] "" "Zoom to 8 pixels a cell.";
        Scale16 "16 pixels a cell" ["6"] "" "Zoom to 16 pixels a cell.";
        Scale32 "32 pixels a cell" ["3"] "" "Zoom to 32 pixels a cell.";
    }
    View 2 {
        PanLeft "Pan left" ["ArrowLeft"] "" "Look further left.";
        PanRight "Pan right" ["ArrowRight"] "" "Look further right.";
        PanUp "Pan up" ["ArrowUp"] "" "Look further up.";
        PanDown "Pan down" ["ArrowDown"] "" "Look further down.";
    }
    View 3 {
        Grid "Grid lines" ["L"] "grid-3x3" "Draw lines between the cells.";
        Hexagons "Hexagonal grid" [] "hexagon" "Draw the cells of a hexagonal rule as hexagons.";
        Neighbours "Colour by neighbours" ["C"] "palette" "Colour each cell by its number of live neighbours.";
        Teaching "Teaching view" ["E"] "graduation-cap" "Show neighbour counts and the coming births and deaths.";
        Preview "Collision preview" [] "ghost" "Show what a dragged paste or selection will become.";
        Overlay "Universe at work" ["W"] "activity" "Show which tiles are awake or asleep, the workers and any restarts.";
        LogPlot "Logarithmic plot" [] "chart-line" "Plot the population on a logarithmic scale.";
    }
    View 4 {
        ThemeClassic "Classic theme" [] "" "Draw each state in its rule's colour.";
        ThemeInk "Ink theme" [] "" "Draw in plain ink, as for print.";
        ThemeAge "Age and trails theme" [] "" "Colour cells by age, and leave trails where they died.";
        ThemeColourSafe "Colour-blind safe theme" [] "" "Use colours that colour-blind people can tell apart.";
        Dark "Dark" ["Shift+D"] "moon" "Switch between light and dark.";
    }
    Analyse 0 {
        Identify "Identify" ["F6"] "scan-search" "Name the selection, or else the whole pattern.", shows: Some(Panel::Identify);
        Census "Census" ["Shift+F6"] "list-ordered" "Run a copy until it settles, and count what is left.", shows: Some(Panel::Census);
        Search "Search soups…" [] "telescope" "Run many random soups and count what they leave.", shows: Some(Panel::Search);
    }
    Analyse 1 {
        Info "Pattern information" ["I"] "info" "Show the pattern's name, comments and size.", shows: Some(Panel::Info);
        Engine "Engine" [] "cpu" "Show the engine, its memory and any restarts.", shows: Some(Panel::Engine);
    }
    Help 0 {
        Help "Keys and help" ["H", "F1", "?"] "circle-help" "List every command and its keys.", shows: Some(Panel::Help);
        Palette "Command palette" ["Ctrl+P", "/", "Ctrl+Shift+P"] "search" "Find a command by name.", shows: Some(Panel::Palette);
    }
}
