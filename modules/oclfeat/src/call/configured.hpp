// SPDX-License-Identifier: Apache-2.0
// The base of a class whose settings are one struct, which is checked as a whole and stored.
#pragma once

#include "call/stored.hpp"

namespace cv::oclfeat {

/// `Base` is an Algorithm. `Stored` has the class's NAME, its `Settings`, check(settings) and the
/// forEachKey(settings, visit) of call/stored.hpp.
template <typename Base, typename Stored>
class Configured : public Base {
public:
    using Settings = typename Stored::Settings;

    explicit Configured(const Settings& settings) : settings_(settings) { Stored::check(settings); }

    String getDefaultName() const override { return String("oclfeat_") + Stored::NAME; }
    bool empty() const override { return false; }
    using Base::read;
    using Base::write;

    void read(const FileNode& node) override
    {
        Settings settings = settings_;
        readMap<Stored>(settingsIn(node, getDefaultName()), settings);
        replace(settings);
    }

    void write(FileStorage& storage) const override
    {
        this->writeFormat(storage);
        storage << "name" << getDefaultName();
        writeMap<Stored>(storage, settings_);
    }

protected:
    const Settings& settings() const { return settings_; }

    /// Bad ones throw and change nothing.
    virtual void replace(const Settings& settings)
    {
        Stored::check(settings);
        settings_ = settings;
    }

    template <typename Value>
    void set(Value Settings::*field, Value value)
    {
        Settings changed = settings_;
        changed.*field = value;
        replace(changed);
    }

private:
    Settings settings_;
};

} // namespace cv::oclfeat
