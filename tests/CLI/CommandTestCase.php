<?php

declare(strict_types=1);

namespace Flow\Tests\CLI;

use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Packages;
use Flow\Tests\Support\Php;

/** Runs `bin/flow` in the test's folder, with the extension if this process has it. */
abstract class CommandTestCase extends FlowTestCase
{
    protected const FLOW = __DIR__ . '/../../bin/flow';

    protected const ORDERS = "id,name,total\n1,Ada,10.5\n2,Bob,\n3,Cy,7.25\n";

    protected function setUp(): void
    {
        $console = stream_resolve_include_path('Symfony/Component/Console/autoload.php');
        Packages::need($console !== false, 'symfony/console');
        $this->file('orders.csv', self::ORDERS);
    }

    /** @return list<string> */
    protected static function command(string $line, array $settings = []): array
    {
        return [...Php::command(extension_loaded('flow_php'), $settings), self::FLOW, ...explode(' ', $line)];
    }

    /**
     * @param string|list<string> $line the arguments with spaces between them, or a whole command
     * @param list<int> $terminals the descriptors that are one
     *
     * @return array{int, string, string} the exit code, standard output and standard error
     */
    protected function call(
        string|array $line,
        string $input = '',
        array $environment = [],
        array $terminals = [],
    ): array {
        $descriptors = [['pipe', 'r'], $output = tmpfile(), $errors = tmpfile()];
        $pipes = [];
        $process = proc_open(
            is_string($line) ? self::command($line) : $line,
            array_replace($descriptors, array_fill_keys($terminals, ['pty'])),
            $pipes,
            $this->path(),
            $environment + ['FLOW_DB_CONNECTION_STRING' => ''] + getenv(),
        );
        fwrite($pipes[0], $input);
        in_array(0, $terminals, true) || fclose($pipes[0]);
        $shown = array_diff($terminals, [0]);
        // A terminal ends with an error.
        // @mago-expect lint:no-error-control-operator
        $screen = $shown === [] ? '' : (string) @stream_get_contents($pipes[min($shown)]);
        $code = proc_close($process);
        $text = static fn(int $number, mixed $file): string => in_array($number, $terminals, true)
            ? $screen
            : file_get_contents(stream_get_meta_data($file)['uri']);

        return [$code, $text(1, $output), $text(2, $errors)];
    }

    /** Requires success with nothing on standard error, and gives standard output. */
    protected function printed(string $line, string $input = '', array $environment = []): string
    {
        [$code, $output, $errors] = $this->call($line, $input, $environment);
        self::assertSame([0, ''], [$code, $errors], $line);

        return $output;
    }

    /** Requires one line on standard error and nothing else, and gives that line. */
    protected function refused(
        int $code,
        string $fragment,
        string|array $line,
        string $input = '',
        array $environment = [],
    ): string {
        [$actual, $output, $errors] = $this->call($line, $input, $environment);
        self::assertSame([$code, ''], [$actual, $output], $errors);
        self::assertMatchesRegularExpression('/^flow: [^\x00-\x1F]+\n$/D', $errors);
        self::assertStringContainsString($fragment, $errors);

        return $errors;
    }

    /** @return list<list<string>> the cells of each line of some printed tables */
    protected static function cells(string $tables): array
    {
        return array_map(static fn(string $line): array => array_map(
            trim(...),
            explode('|', trim($line, '|')),
        ), array_values(preg_grep('/^\|/', explode("\n", $tables))));
    }
}
