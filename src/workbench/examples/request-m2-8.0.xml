<scheduler_request>
  <core_client_major_version>8</core_client_major_version>
  <core_client_minor_version>0</core_client_minor_version>
  <core_client_release>4</core_client_release>
  <work_req_seconds>69120</work_req_seconds>
  <cpu_req_secs>69120</cpu_req_secs>
  <platform_name>arm64-apple-darwin</platform_name>
  <host_info>
    <p_ncpus>8</p_ncpus>
    <p_vendor>Apple</p_vendor>
    <p_model>Apple M2</p_model>
    <p_fpops>4800000000</p_fpops>
    <m_nbytes>17179869184</m_nbytes>
    <os_name>Darwin</os_name>
    <os_version>23.6.0</os_version>
  </host_info>
  <coprocs>
    <coproc_apple_gpu>
      <count>1</count>
      <model>Apple M2</model>
      <available_ram>11453251584</available_ram>
      <have_metal>1</have_metal>
      <have_opencl>1</have_opencl>
      <ncores>10</ncores>
      <metal_support>3</metal_support>
      <req_secs>8640</req_secs>
      <req_instances>1</req_instances>
      <peak_flops>80000000000</peak_flops>
      <coproc_opencl>
        <name>Apple M2</name>
        <vendor>Apple</vendor>
        <vendor_id>16940800</vendor_id>
        <double_fp_config>0</double_fp_config>
        <global_mem_size>11453251584</global_mem_size>
        <max_clock_frequency>1000</max_clock_frequency>
        <max_compute_units>10</max_compute_units>
        <opencl_device_version>OpenCL 1.2</opencl_device_version>
        <opencl_driver_version>1.2 1.0</opencl_driver_version>
      </coproc_opencl>
    </coproc_apple_gpu>
  </coprocs>
</scheduler_request>
