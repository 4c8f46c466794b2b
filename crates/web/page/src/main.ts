import { createApp } from "vue";

import "./style.css";
import App from "./App.vue";
import { join } from "./session";

join();
createApp(App).mount("#app");
