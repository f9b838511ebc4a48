# What an app's target gets from ours, whether they are installed or built with it.
function(clstat_set_usage shared static include_dir opencl)
  # The short paths, arm_compute/..., would hide the Arm Compute Library's headers.
  set(short_paths "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:CLSTAT_BESIDE_ACL>>>:${include_dir}/clstat>")
  foreach(target ${shared} ${static})
    target_compile_features(${target} INTERFACE cxx_std_17)
    # For status_of() in an app without exceptions.
    target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-funwind-tables>")
    target_include_directories(${target} SYSTEM INTERFACE "${short_paths}" "${include_dir}" "${clstat_CLHPP_INCLUDE_DIR}")
    target_link_libraries(${target} INTERFACE ${opencl} Threads::Threads)
  endforeach()
  target_link_options(${static} INTERFACE "LINKER:--gc-sections")
endfunction()
