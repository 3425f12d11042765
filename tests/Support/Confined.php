<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Flow;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;

/** Calls a static method in a new PHP process, where a crash or a hang cannot take the test run with it. */
final class Confined
{
    /**
     * @param array{class-string, string} $method
     * @param array<string, string> $settings for php.ini
     * @param ?int $megabytes of address space
     *
     * @return string what the process printed, and then how it ended unless it did so well or with a fatal error
     */
    public static function call(array $method, array $arguments, array $settings = [], ?int $megabytes = null): string
    {
        $root = dirname(__DIR__, 2);
        $settings += ['display_errors' => '1', 'log_errors' => '0', 'memory_limit' => '512M'];
        $command = ['sh', '-c', ($megabytes === null ? '' : 'ulimit -v ' . ($megabytes << 10) . '; ') . 'exec "$@"'];
        array_push($command, 'sh', ...Php::command(extension_loaded('flow_php'), $settings));
        $code = sprintf(
            'require %s; %s::%s(...json_decode($argv[1], true));',
            var_export("{$root}/vendor/autoload.php", true),
            ...$method,
        );
        $pipes = [];
        $process = proc_open(
            [...$command, '-r', $code, json_encode($arguments)],
            [1 => ['pipe', 'w'], 2 => ['redirect', 1]],
            $pipes,
            // Each worker reserves address space.
            env_vars: ['FLOW_THREADS' => '2', 'RUST_BACKTRACE' => '0'] + getenv(),
        );

        return self::await($process, $pipes[1]);
    }

    /** For the method called: a flow on the backend of the test run. */
    public static function flow(?ConfigBuilder $config = null): Flow
    {
        return data_frame(($config ?? config_builder())->backend(Php::backend()));
    }

    private static function await($process, $pipe): string
    {
        $output = '';

        while (!feof($pipe)) {
            [$readable, $none] = [[$pipe], null];

            if (stream_select($readable, $none, $none, 30) === 0) {
                proc_terminate($process, 9);
                $output .= "\nsilent for 30 seconds";

                break;
            }

            $output .= fread($pipe, 65_536);
        }

        $status = proc_close($process);

        return trim($output) . (in_array($status, [0, 255], true) ? '' : "\nended with status {$status}");
    }
}
