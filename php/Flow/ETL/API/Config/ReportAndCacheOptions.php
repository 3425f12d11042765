<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config;

use Closure;
use DateTimeImmutable;
use Flow\ETL\API\Arguments;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Runtime\Analyze;
use Flow\ETL\Runtime\RunOptions;
use Flow\ETL\Storage\RowsStorage;
use Flow\Filesystem\Path;

/**
 * The options of ConfigBuilder for reports and caches.
 *
 * @internal
 */
trait ReportAndCacheOptions
{
    use HeartbeatOptions;

    private ?Analyze $analyze = null;
    private ?RowsStorage $cache = null;
    private string|Path|null $cacheDir = null;

    /** @var null|Closure(): DateTimeImmutable */
    private ?Closure $clock = null;

    /** Makes every `run()` return a report. */
    public function analyze(Analyze $analyze): static
    {
        $this->analyze = $analyze;

        return $this;
    }

    /** Where `cache()` stores rows and `from_cache()` looks. It wins over `cacheDir()`. */
    public function cache(RowsStorage $cache): static
    {
        $this->cache = $cache;

        return $this;
    }

    /** A local directory for cached rows, created if missing. The default is a private one in the temporary directory. */
    public function cacheDir(string|Path $dir): static
    {
        $this->cacheDir = Path::from($dir)->isLocal()
            ? Path::from($dir)
            : throw new InvalidArgumentException(
                'cacheDir() needs a local directory. To keep rows elsewhere, give cache() a RowsStorage.',
            );

        return $this;
    }

    /**
     * The clock that tells a report when its run started and finished.
     *
     * @param object $clocks a PSR-20 clock, which tells a report when its run started and finished
     */
    public function clock(object $clocks): static
    {
        if (!method_exists($clocks, 'now')) {
            throw new InvalidArgumentException(
                'clock() needs an object with a now() method, but got ' . get_debug_type($clocks) . '.',
            );
        }

        $this->clock = static fn(): DateTimeImmutable => Arguments::instance(
            'clock',
            $clocks->now(),
            DateTimeImmutable::class,
        );

        return $this;
    }

    private function runOptions(): RunOptions
    {
        return new RunOptions($this->analyze, $this->cache, $this->cacheDir, $this->clock, $this->heartbeat);
    }

    private function resetRunOptions(): void
    {
        [$this->analyze, $this->cache, $this->cacheDir, $this->clock] = [null, null, null, null];
        $this->heartbeat = null;
    }
}
