<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

/** Runs a method of ChildJobs in a new PHP process, with the extension and the backend of this one. */
final class ChildProcess
{
    private $process;

    private array $pipes = [];

    /** @param string $shell commands that come first, such as a ulimit */
    public function __construct(string $job, Format $format, array $arguments, string $shell = ':')
    {
        $root = dirname(__DIR__, 2);
        $code = sprintf(
            'require %s; %s::main(...json_decode($argv[1], true));',
            var_export("{$root}/vendor/autoload.php", true),
            ChildJobs::class,
        );
        $command = [
            ...Php::command(extension_loaded('flow_php'), ['memory_limit' => '128M']),
            ...['-r', $code, json_encode([$job, $format->extension, $arguments])],
        ];

        $this->process = proc_open(
            ['sh', '-c', "{$shell}; exec \"\$@\"", 'sh', ...$command],
            [['pipe', 'r'], ['pipe', 'w'], ['redirect', 1]],
            $this->pipes,
        );
    }

    /** Closes the child's input, waits for its end, and returns what it printed. */
    public function finish(): string
    {
        fclose($this->pipes[0]);
        $output = stream_get_contents($this->pipes[1]);
        proc_close($this->process);

        return $output;
    }

    /** Whether it prints nothing for a while. */
    public function isSilent(): bool
    {
        [$read, $none] = [[$this->pipes[1]], []];

        return stream_select($read, $none, $none, 0, 300_000) === 0;
    }

    public function kill(): void
    {
        proc_terminate($this->process, 9);
        $this->finish();
    }

    public function readLine(): string
    {
        return rtrim((string) fgets($this->pipes[1]));
    }

    /** Lets a child go on that waits for a line of input. */
    public function resume(): void
    {
        fwrite($this->pipes[0], "\n");
    }
}
