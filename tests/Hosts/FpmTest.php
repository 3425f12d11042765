<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\Group;

/** @group once */
#[Group('once')]
final class FpmTest extends FlowTestCase
{
    private const RESPONSES = [
        'group' => '7',
        'sortToParquet' => '20000',
        'meetBadRecord' => 'Fatal error: Uncaught %sbad.csv%a',
        'abandon' => 'abandoned',
        'throwInCallback' => 'Fatal error: Uncaught LogicException: thrown%a',
        'exitInCallback' => 'left',
        'exhaustMemory' => 'Fatal error: Allowed memory size of %s',
    ];

    public function test_one_worker_serves_a_thousand_requests_and_does_not_grow(): void
    {
        self::requireExtension();

        if (FpmServer::binary() === null || !is_dir('/proc/self/task')) {
            self::markTestSkipped('Needs php-fpm and /proc.');
        }

        $lines = implode('', array_map(static fn(int $id): string => $id . ',' . ($id % 7) . "\n", range(1, 20_000)));
        $this->file('good.csv', "id,key\n{$lines}");
        $this->file('bad.csv', "id,key\n{$lines}x,1\n");
        $this->file('index.php', sprintf(
            '<?php require %s; (new %s(__DIR__))->{$_GET["do"]}();',
            var_export(dirname(__DIR__, 2) . '/vendor/autoload.php', true),
            Requests::class,
        ));
        $server = new FpmServer(FpmServer::binary(), $this->path());

        try {
            $warm = $this->usageAfter(200, $server);
            $last = $this->usageAfter(800, $server);
        } finally {
            $server->stop();
        }

        // What the allocators keep swings by over 10 MB. A leak of 30 KB a request would still show.
        self::assertLessThan($warm['kilobytes'] + 24_000, $last['kilobytes']);
        self::assertSame(['kilobytes' => $last['kilobytes']] + $warm, ['kilobytes' => $last['kilobytes']] + $last);
    }

    private function usageAfter(int $requests, FpmServer $server): array
    {
        for ($number = 0; $number < $requests; $number++) {
            $kind = array_keys(self::RESPONSES)[$number % count(self::RESPONSES)];

            self::assertStringMatchesFormat(self::RESPONSES[$kind], $server->get($this->path('index.php'), [
                'do' => $kind,
            ]));
            self::assertDirectoryDoesNotExist($this->path('out'), "After {$kind}");
        }

        // The workers let go of an abandoned run's file when they next wake, which may be after the response.
        $readings = array_map(
            function () use ($server): array {
                usleep(100_000);

                return json_decode($server->get($this->path('index.php'), ['do' => 'usage']), true);
            },
            range(1, 5),
        );
        usort($readings, static fn($a, $b) => [$a['files'], $a['threads']] <=> [$b['files'], $b['threads']]);

        return $readings[0];
    }
}
