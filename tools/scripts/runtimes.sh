# shellcheck shell=bash disable=SC2034,SC2154
# The OpenCL runtimes that stages run on, besides the default device.

intel_runtime=${CLTILE_TEST_INTEL_RUNTIME:-$toolbox/intel-opencl}
intel_icd=$intel_runtime/etc/OpenCL/vendors/intel-ocl-cpu.icd
cuda_tools=$toolbox/cuda-tools

install_optional_runtimes() {
  require "${optional_packages[@]}"
  install_intel_runtime
  install_ptxas
}

install_ptxas() {
  if have ptxas || [[ -x $cuda_tools/bin/ptxas ]]; then return; fi
  have micromamba || die "NVIDIA's ptxas comes from conda-forge. Install micromamba, or CUDA"
  say "installing ptxas into $cuda_tools"
  micromamba create --yes --quiet --prefix "$cuda_tools" --channel conda-forge --no-deps \
    cuda-nvcc-tools >&2
}

install_intel_runtime() {
  [[ ! -f $intel_icd ]] || return 0
  have micromamba || die "Intel's CPU runtime comes from conda-forge. Install micromamba, or set" \
    "CLTILE_TEST_INTEL_RUNTIME to a conda environment that has intel-opencl-rt"
  say "installing Intel's CPU runtime into $intel_runtime"
  micromamba create --yes --quiet --prefix "$intel_runtime" --channel conda-forge intel-opencl-rt >&2
}

find_optional_runtimes() {
  PATH+=:$cuda_tools/bin
  if [[ -f $intel_icd ]]; then export CLTILE_TEST_INTEL_RUNTIME=$intel_runtime; fi
}

# use_runtime pocl|rusticl|intel: hides every other one, or ends the stage as skipped.
use_runtime() {
  export OCL_ICD_VENDORS=/etc/OpenCL/vendors/$1.icd
  unset CLTILE_DEVICE
  case $1 in
    rusticl)
      export RUSTICL_ENABLE=llvmpipe
      left_out='*EmulatedPart*/fused' # it has no fused multiply-add
      ;;
    intel)
      OCL_ICD_VENDORS=$intel_icd
      left_out='*EmulatedPart*/fused' # nor does this one claim it
      preload=$intel_runtime/lib/libstdc++.so.6 # it needs a newer one than the system's
      ;;
  esac
  if [[ ! -f $OCL_ICD_VENDORS ]]; then
    record skipped "these tests need the $1 runtime, but there is no $OCL_ICD_VENDORS"
    exit
  fi
}
