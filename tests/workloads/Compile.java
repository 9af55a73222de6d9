// java Compile.java SECONDS SOURCE: compiles SOURCE over and over in one JVM, as a build daemon does.
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import javax.tools.ToolProvider;

public class Compile {
	public static void main(String[] arguments) throws Exception {
		var threads = ManagementFactory.getThreadMXBean();
		var classes = Files.createDirectories(java.nio.file.Path.of("classes")).toString();

		while (threads.getCurrentThreadCpuTime() < Double.parseDouble(arguments[0]) * 1e9)
			ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", classes, arguments[1]);
	}
}
