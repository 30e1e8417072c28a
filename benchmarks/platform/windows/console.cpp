// The standard streams.
#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <thread>

#include "platform/os.hpp"
#include "platform/process.hpp"
#include "platform/windows/system.hpp"

namespace clgauge::os {
namespace {

HANDLE handle_of(std::FILE* stream) { return std::bit_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

// For the life of the process, output is the same bytes as elsewhere, and a console understands them.
const class PlainBytes {
 public:
  PlainBytes() {
    SetConsoleOutputCP(CP_UTF8);
    for (std::FILE* stream : {stdout, stderr}) {
      _setmode(_fileno(stream), _O_BINARY);
      if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode))
        SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
  ~PlainBytes() { SetConsoleOutputCP(shell_code_page_); }

 private:
  UINT shell_code_page_ = GetConsoleOutputCP();
} plain_bytes;

// tmpfile() would want to write in the drive's root. The mode's D deletes it as it is closed.
std::FILE* temporary_file() {
  const auto name = fmt::format("clgauge-{:08x}.tmp", std::random_device()());
  std::FILE* file = _wfopen((std::filesystem::temp_directory_path() / name).c_str(), L"w+bD");
  if (file == nullptr) throw std::system_error(errno, std::generic_category(), "no temporary file");
  return file;
}

}  // namespace

std::optional<std::size_t> terminal_width(std::FILE* stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleScreenBufferInfo(handle_of(stream), &screen)) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

CapturedOutput::CapturedOutput() : file_(temporary_file()) {
  std::fflush(stdout);
  original_ = _dup(_fileno(stdout));
  _dup2(_fileno(file_), _fileno(stdout));
}

CapturedOutput::~CapturedOutput() {
  std::fflush(stdout);
  _dup2(original_, _fileno(stdout));
  _close(original_);
  std::fclose(file_);
}

std::string CapturedOutput::take() {
  std::fflush(stdout);
  const int file = _fileno(file_);
  std::string text(static_cast<std::size_t>(_telli64(file)), '\0');
  _lseek(file, 0, SEEK_SET);
  if (_read(file, text.data(), static_cast<unsigned>(text.size())) < 0 || _chsize(file, 0) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read the captured output");
  }
  _lseek(file, 0, SEEK_SET);
  std::erase(text, '\r');  // a driver's own C library may write in text mode
  return text;
}

// Windows has no way to wait for a hang-up without reading.
void end_with_standard_input() {
  std::thread([input = handle_of(stdin)] {
    while (PeekNamedPipe(input, nullptr, 0, nullptr, nullptr, nullptr)) Sleep(250);
    if (GetLastError() != ERROR_BROKEN_PIPE) return;
    Sleep(300);  // for an orderly end, if one is near
    constexpr UINT hung_up = 129;
    TerminateProcess(GetCurrentProcess(), hung_up);  // any other end would call into the driver
  }).detach();
}

std::FILE* take_standard_output() {
  std::FILE* original = _fdopen(_dup(_fileno(stdout)), "wb");
  if (original == nullptr) throw std::system_error(errno, std::generic_category(), "no standard output");
  _dup2(_fileno(stderr), _fileno(stdout));
  return original;
}

}  // namespace clgauge::os
