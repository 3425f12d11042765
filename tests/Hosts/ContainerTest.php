<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;

/** A test may not set real limits, so the child reads the kernel's files from a folder. */
final class ContainerTest extends FlowTestCase
{
    private const CHILD = <<<'PHP'
        namespace Flow\ETL\Foundation\Memory;
        function is_readable($file) { return \is_readable($GLOBALS['argv'][2] . $file); }
        function file_get_contents($file) { return \file_get_contents($GLOBALS['argv'][2] . $file); }
        require $argv[1];
        echo \Flow\ETL\DSL\config()->memoryBytes();
        PHP;

    public static function containers(): array
    {
        return [
            'version 2' => ["0::/\n", ['memory.max' => "500000000\n"], '-1', 200_000_000],
            'version 2 with no limit' => ["0::/\n", ['memory.max' => "max\n"], '-1', 1_000_000_000],
            'a limit further up' => [
                "0::/system.slice/job:1.service\n",
                ['system.slice/memory.max' => "250000000\n", 'system.slice/job:1.service/memory.max' => "max\n"],
                '-1',
                100_000_000,
            ],
            'version 1 under the name that the host gives it' => [
                "5:cpu,cpuacct:/docker/ab12\n4:memory:/docker/ab12\n0::/\n",
                ['memory/memory.limit_in_bytes' => "500000000\n"],
                '-1',
                200_000_000,
            ],
            'version 1 with no limit' => [
                "4:memory:/\n",
                ['memory/memory.limit_in_bytes' => "9223372036854771712\n"],
                '-1',
                1_000_000_000,
            ],
            'below memory_limit' => ["0::/\n", ['memory.max' => "500000000\n"], '4G', 200_000_000],
            'above memory_limit' => ["0::/\n", ['memory.max' => "500000000\n"], '100000000', 70_000_000],
            'no groups' => ['', [], '-1', 1_000_000_000],
        ];
    }

    /** @dataProvider containers */
    public function test_the_default_budget_fits_the_container(
        string $groups,
        array $files,
        string $memoryLimit,
        int $budget,
    ): void {
        $this->file('proc/self/cgroup', $groups);

        foreach ($files as $name => $content) {
            $this->file("sys/fs/cgroup/{$name}", $content);
        }

        $command = [
            ...Php::command(loadsExtension: false, settings: ['memory_limit' => $memoryLimit]),
            ...['-r', self::CHILD, dirname(__DIR__, 2) . '/vendor/autoload.php', $this->path()],
        ];

        self::assertSame((string) $budget, shell_exec(implode(' ', array_map(escapeshellarg(...), $command))));
    }
}
