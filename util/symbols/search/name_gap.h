/* Why a binary's addresses may lack names. */
#pragma once

enum name_gap {
	GAP_NONE,
	GAP_UNMAPPED,
	GAP_MISSING,
	GAP_UNREADABLE,
	GAP_STRIPPED,
	GAP_OTHER_DEBUG, /* stripped, and the debug file that was found is of another build */
	GAP_DAMAGED,
	GAP_REBUILT,
	GAP_OTHER_HOST,	  /* no build id was recorded, so the file here may be any other */
	GAP_UNKNOWN_HOST, /* likewise */
	GAP_SHARED_PATH,  /* other files had its path, and which build it was cannot be told */
	GAP_NO_JIT_MAP,
	GAP_STALE_JIT_MAP, /* it is that of another process with the same pid */
	GAP_LOCAL_JIT_MAP, /* it did not come here along with another host's recording */
	GAP_OTHER_KERNEL,
	GAP_UNKNOWN_KERNEL,	 /* the recording has neither its build id nor its release */
	GAP_UNKNOWN_VDSO,	 /* likewise */
	GAP_KERNEL_OUTSIDE_ROOT, /* it is the running one, but --symfs hides that */
	GAP_KERNEL_RESTRICTED,	 /* the recording does not say where the kernel was */
	GAP_KALLSYMS_HIDDEN,	 /* the list of its symbols has zeros for addresses */
	GAP_KALLSYMS_DAMAGED,
};
