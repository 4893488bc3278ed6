// SPDX-License-Identifier: Apache-2.0
// A base for classes that keep their settings in one struct, which is checked and saved as a whole.
#pragma once

#include "call/fork.hpp"
#include "call/stored.hpp"

#include <opencv2/oclfeat/settings.hpp>

// Some accessors, such as CLAHE's for the bit shift, override OpenCV's only in its later versions,
// so the derived classes cannot mark them.
#if defined __clang__
#pragma clang diagnostic ignored "-Winconsistent-missing-override"
#endif
#if defined __GNUC__
#pragma GCC diagnostic ignored "-Wsuggest-override"
#endif

namespace cv::oclfeat {

/// `Base` is an Algorithm. `Stored` provides the class's NAME, its `Settings` type,
/// check(settings), and forEachKey(settings, visit) as described in call/stored.hpp.
template <typename Base, typename Stored>
class Configured : public Base {
public:
    using Settings = typename Stored::Settings;

    explicit Configured(const Settings& settings) : settings_(settings) { Stored::check(settings); }

    String getDefaultName() const override { return storedName<Stored>(); }
    bool empty() const override { return false; }
    using Base::read;
    using Base::write;

    void read(const FileNode& node) override
    {
        const std::lock_guard lock(mutex_);
        Settings settings = settings_;
        readStored<Stored>(node, settings);
        replace(settings);
    }

    void write(FileStorage& storage) const override
    {
        this->writeFormat(storage);
        storage << "name" << getDefaultName();
        writeMap<Stored>(storage, settings());
    }

    void save(const String& filename) const override
    {
        writeSettings(*this, filename, getDefaultName());
    }

protected:
    /// Returns a copy. Take it once per call, since another thread may change the settings.
    Settings settings() const
    {
        const std::lock_guard lock(mutex_);
        return settings_;
    }

    /// Guards the settings, and whatever the class keeps with them.
    StateMutex& mutex() const { return mutex_; }

    /// Replaces all settings. If they are invalid, it throws and changes nothing.
    virtual void replace(const Settings& settings)
    {
        Stored::check(settings);
        const std::lock_guard lock(mutex_);
        settings_ = settings;
    }

    template <typename Value>
    void set(Value Settings::*field, Value value)
    {
        const std::lock_guard lock(mutex_);
        Settings changed = settings_;
        changed.*field = value;
        replace(changed);
    }

private:
    mutable StateMutex mutex_;
    Settings settings_;
};

} // namespace cv::oclfeat
