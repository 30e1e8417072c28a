# A script: writes the bytes of FILES into OUTPUT, as the definition of embedded_files().
set(entries "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${name}\", \"${bytes}\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"opencl/programs.hpp\"

const std::map<std::string_view, std::string_view>& clgauge::embedded_files() {
  using namespace std::string_view_literals;
  static const std::map<std::string_view, std::string_view> files = {
${entries}  };
  return files;
}
")
