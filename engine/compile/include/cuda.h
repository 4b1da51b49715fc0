/* The driver's functions are for host code, and NVRTC would refuse them. */
