# shellcheck shell=bash disable=SC2034,SC2154
# The packages that each job needs, by their Debian and Ubuntu names, and how they get installed.

build_packages=(g++ cmake ninja-build ocl-icd-opencl-dev opencl-clhpp-headers libclblast-dev
  libfmt-dev nlohmann-json3-dev libcli11-dev libfast-float-dev libxxhash-dev
  pkg-config libarchive-dev libmatio-dev zlib1g-dev libuv1-dev libutfcpp-dev)
cpu_device_packages=(pocl-opencl-icd)
test_packages=("${build_packages[@]}" "${cpu_device_packages[@]}" git file dpkg-dev
  libgtest-dev libgmock-dev libbenchmark-dev libopenblas-dev liblapacke-dev libblas-test
  libviennacl-dev python3-dev python3-venv pybind11-dev python3-numpy python3-pyopencl
  python3-pytest libeigen3-dev)
[[ $(uname -m) != x86_64 ]] || test_packages+=(libxsmm-dev)
# rusticl, Oclgrind, Intel's GPU compiler, and clang for NVIDIA's targets and SPIR-V
optional_packages=(mesa-opencl-icd libclc-15 libllvmspirvlib15 oclgrind intel-opencl-icd clang-15
  llvm-spirv-15)
mpi_packages=(mpich libscalapack-mpich-dev)
clblast_client_packages=(clblast-tests python3-pygpu python3-scipy)
mingw_packages=(g++-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev)
wine_packages=(wine wine64 libblas-dev)
browser_packages=(chromium chromium-driver python3-selenium fonts-dejavu-core)
lint_packages=(git clang clang-format clang-tidy shellcheck python3-venv)

uses_apt() { have apt-get && have dpkg-query; }

missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      printf '%s ' "$package"
  done
}

# require PACKAGE...: installs the missing ones. Other systems learn of them if the build fails.
required=()
require() {
  required+=("$@")
  if uses_apt && [[ $(missing_packages "$@") ]]; then
    one_at_a_time apt install_missing "$@" >&2
  fi
}

install_missing() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  read -ra missing <<<"$(missing_packages "$@")"
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    have sudo || die "as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "installing ${missing[*]}"
  "${apt[@]}" update || say "some package lists are out of date"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
    die "cannot install ${missing[*]}"
}

unchecked_packages() {
  uses_apt || echo "Install your system's equivalents of these Debian packages: ${required[*]}"
}

# Two optional runtimes come from conda-forge: Intel's for CPUs, and NVIDIA's ptxas.
intel_runtime=${CLTILE_TEST_INTEL_RUNTIME:-$toolbox/intel-opencl}
cuda_tools=$toolbox/cuda-tools

install_optional_runtimes() {
  require "${optional_packages[@]}"
  [[ -f $intel_runtime/etc/OpenCL/vendors/intel-ocl-cpu.icd ]] ||
    install_from_conda "$intel_runtime" intel-opencl-rt
  have ptxas || [[ -x $cuda_tools/bin/ptxas ]] ||
    install_from_conda "$cuda_tools" cuda-nvcc-tools --no-deps
}

# install_from_conda FOLDER PACKAGE [OPTION...]
install_from_conda() {
  have micromamba || die "$2 comes from conda-forge, so install micromamba. See docs/testing.md"
  say "installing $2 into $1"
  micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}" >&2
}
