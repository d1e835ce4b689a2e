# shellcheck shell=bash
# What the scripts in this folder share: the Debian packages that each job needs, and a build.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# To build and run. dot, objdump and perf are called when a view or a file needs them.
app_packages=(
  gcc libc6-dev meson ninja-build pkg-config gettext
  libglib2.0-dev libgtk-4-dev libadwaita-1-dev libgtksourceview-5-dev librsvg2-dev
  zlib1g-dev libzstd-dev libarchive-dev libyajl-dev libxxhash-dev libiberty-dev libxml2-utils
  libdw-dev libelf-dev libdebuginfod1
  librsvg2-common adwaita-icon-theme fonts-cantarell fonts-dejavu-core
  graphviz binutils
)

# A display and a bus for the window, and the other programs that check what we write.
test_packages=(
  xvfb xdotool dbus-daemon python3 locales
  valgrind heaptrack golang-go linux-perf nodejs default-jdk-headless groff-base
  libgoogle-perftools4 python3-distributed python3-cryptography
  g++ clang-14 lld-14 llvm-14 rustc dwz xz-utils
  chromium git desktop-file-utils appstream shared-mime-info libglib2.0-bin flatpak-builder
)

lint_packages=(git clang-format clang-tidy shellcheck mypy python3-distributed)
fuzz_packages=(clang-14 libclang-rt-14-dev llvm-14)
fresh_packages=(debootstrap debian-archive-keyring git)

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# install_packages app|test|lint|fuzz|fresh...
install_packages() {
  local job package wanted=() missing=() as_root=()

  for job in "$@"; do
    case $job in
      app) wanted+=("${app_packages[@]}") ;;
      test) wanted+=("${test_packages[@]}") ;;
      lint) wanted+=("${lint_packages[@]}") ;;
      fuzz) wanted+=("${fuzz_packages[@]}") ;;
      fresh) wanted+=("${fresh_packages[@]}") ;;
    esac
  done
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here, so nothing is installed. On Debian this needs: ${wanted[*]}" >&2
    return
  fi

  for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update --quiet </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --quiet --yes --no-install-recommends -o DPkg::Lock::Timeout=300 \
    "${missing[@]}" </dev/null
}

# configure FOLDER [MESON OPTION...]
configure() {
  local folder=$1
  shift

  if [[ -f $folder/build.ninja ]]; then
    (($# == 0)) || meson configure "$folder" "$@"
  else
    meson setup "$folder" "$source_dir" "$@"
  fi
}
