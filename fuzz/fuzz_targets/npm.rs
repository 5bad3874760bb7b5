//! `package.json`, `yarn.lock`, and the configuration of React Native's and Expo's autolinking.
#![no_main]

loadlint_fuzz::target!(
    plan,
    input: ["package.json", "yarn.lock", "react-native.config.js", "node_modules/blur/expo-module.config.json"],
    beside: ["sources", "xcode", "pods"]
);
