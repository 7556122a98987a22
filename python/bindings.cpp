// cubesim/api.h as the module cubesim._core. The package makes one call at a time.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <sched.h>

#include <chrono>
#include <future>
#include <system_error>
#include <utility>

#include "cubesim/api.h"
#include "models/input/text.h"

namespace cubesim::api {
namespace {

namespace py = pybind11;

bool is_working = false;

// Holds this thread, and those that it starts, on its present CPU until each calls release(). A new thread would
// otherwise go to an idle CPU, and waking that and then this one adds a quarter to a short run.
class SameCpu {
 public:
  SameCpu() {
    const int cpu = sched_getcpu();
    cpu_set_t only{};
    CPU_SET(static_cast<std::size_t>(cpu), &only);
    holds_ = cpu >= 0 && sched_getaffinity(0, sizeof allowed_, &allowed_) == 0 &&
             sched_setaffinity(0, sizeof only, &only) == 0;
  }
  SameCpu(const SameCpu&) = delete;
  SameCpu& operator=(const SameCpu&) = delete;
  ~SameCpu() { release(); }

  void release() const {
    if (holds_) sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

 private:
  cpu_set_t allowed_{};
  bool holds_ = false;
};

// Python runs signal handlers only between calls, and cannot run them on an actor's stack. So the work gets a thread of
// its own, while this one looks out for signals.
template <typename Work>
auto interruptibly(Work work) {
  if (is_working) throw std::runtime_error("cubesim cannot be called from a signal handler while it is running");
  set_interrupted(false);
  const SameCpu same_cpu;
  auto outcome = std::async(std::launch::async, [&] {
    same_cpu.release();
    return work();
  });
  const auto has_ended = [&] {
    const py::gil_scoped_release unlocked;
    return outcome.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  is_working = true;
  bool handler_raised = false;
  while (!has_ended()) {
    same_cpu.release();
    handler_raised = handler_raised || PyErr_CheckSignals() != 0;
    if (handler_raised) set_interrupted(true);
  }
  is_working = false;
  if (handler_raised) throw py::error_already_set();
  return outcome.get();
}

template <typename Value, typename... Arguments>
auto long_call(Value (*function)(Arguments...)) {
  return [function](Arguments... arguments) { return interruptibly([&] { return function(arguments...); }); };
}

template <typename Value, typename... Arguments>
auto long_call(Value (Run::*method)(Arguments...) const) {
  return [method](const Run& run, Arguments... arguments) {
    return interruptibly([&] { return (run.*method)(arguments...); });
  };
}

void raise_in_python(const char* type, const std::exception& error) {
  PyErr_SetString(py::module_::import("cubesim._errors").attr(type).ptr(),
                  printable(repaired_utf8(error.what())).c_str());
}

void translate_exception(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const InputError& error) {
    raise_in_python("InputError", error);
  } catch (const KernelFault& fault) {
    raise_in_python("KernelFault", fault);
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_SystemExit);  // By interrupt(), for a daemon thread. This ends it without a word.
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, py::make_tuple(error.code().value(), error.what()).ptr());
  }
}

std::vector<std::string> readable_warnings(const Report& report) {
  std::vector<std::string> warnings = report.warnings;
  for (std::string& warning : warnings) warning = repaired_utf8(warning);
  return warnings;
}

void bind_results(py::module_& core) {
  py::class_<Run>(core, "Run")
      .def("summary_json", &Run::summary_json)
      .def("json", &Run::json)
      .def("text", [](const Run& run, bool details) { return repaired_utf8(run.text(details)); })
      .def("yaml", &Run::yaml)
      .def("step", &Run::step)
      .def("html", long_call(&Run::html))
      .def("save_trace", long_call(&Run::save_trace));
  py::class_<Report>(core, "Report")
      .def_property_readonly("text", [](const Report& report) { return repaired_utf8(report.text); })
      .def_readonly("json", &Report::json)
      .def_property_readonly("warnings", readable_warnings)
      .def("html", [](const Report& report) { return interruptibly(report.html); });
  py::class_<ComparisonReport, Report>(core, "ComparisonReport")
      .def_readonly("runs", &ComparisonReport::runs)
      .def_readonly("group_size", &ComparisonReport::group_size);
  py::class_<SweepReport, Report>(core, "SweepReport").def_readonly("csv", &SweepReport::csv);
  py::class_<TuningReport, Report>(core, "TuningReport")
      .def_readonly("best", &TuningReport::best)
      .def_readonly("baseline", &TuningReport::baseline)
      .def_readonly("library", &TuningReport::library)
      .def_readonly("lower_bound_us", &TuningReport::lower_bound_us)
      .def_readonly("is_exhaustive", &TuningReport::is_exhaustive);
  py::class_<ImportReport, Report>(core, "ImportReport").def_readonly("yaml", &ImportReport::yaml);
}

}  // namespace

PYBIND11_MODULE(_core, core) {
  core.attr("version") = CUBESIM_VERSION;
  py::register_local_exception_translator(translate_exception);
  const py::class_<Document> document(core, "Document");
  bind_results(core);
  core.def("parse_all", parse_all)
      .def("read", read)
      .def("select", select)
      .def("simulate", long_call(simulate))
      .def("compare", long_call(compare))
      .def("sweep", long_call(sweep))
      .def("tune", long_call(tune))
      .def("import_profile", long_call(import_profile))
      .def("import_profile_text", long_call(import_profile_text))
      .def("chip_names", chip_names)
      .def("chip_parameters", chip_parameters)
      .def("save", save)
      .def("interrupt", [] { set_interrupted(true); });
}

}  // namespace cubesim::api
