<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Closure;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Warnings;
use Flow\ETL\Storage\Encoding\BatchCodec;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * Writes what CacheFile reads, under a hidden name, and publishes it by rename.
 *
 * @internal
 */
final class CacheFileDraft implements CacheDraft
{
    private const PREFIX = '.flow-draft-';

    /** A new draft is unlocked for a moment, so a young one is never taken for the remains of a killed run. */
    private const GRACE_SECONDS = 60;

    /** @var resource */
    private readonly mixed $handle;

    private readonly BatchCodec $codec;
    private readonly string $draft;
    private readonly int|false $process;
    private bool $isPublished = false;
    private int $rowCount = 0;
    private int $size = 0;

    public function __construct(
        private readonly string $path,
        Schema $schema,
    ) {
        $this->codec = new BatchCodec($schema);
        $directory = dirname($path);
        self::clearDead($directory);
        $this->process = getmypid();
        // tempnam() makes the file private, but would move to the system's directory rather than fail.
        $this->draft = $this->attempt(static fn(): string|false => is_writable($directory)
            ? tempnam($directory, self::PREFIX)
            : false);

        try {
            $this->handle = $this->attempt(fn(): mixed => fopen($this->draft, 'r+b'));
            flock($this->handle, LOCK_EX | LOCK_NB);
            $this->write(CacheFile::MAGIC . pack('V', CacheFile::VERSION));
            $this->writeFrame(MarkedSchema::toJson($schema));
        } catch (RuntimeException $failure) {
            self::remove($this->draft);

            throw $failure;
        }
    }

    public function __destruct()
    {
        // A forked child must leave its parent's draft alone.
        if (!$this->isPublished && $this->process === getmypid()) {
            self::remove($this->draft);
        }
    }

    public function add(Rows $rows): void
    {
        $this->writeFrame($this->codec->encode($rows));
        $this->rowCount += $rows->count();
    }

    public function publish(): void
    {
        $this->writeFrame(pack('PP', $this->rowCount, $this->size));
        $this->isPublished = $this->attempt(fn(): bool => fsync($this->handle) && rename($this->draft, $this->path));
    }

    private function writeFrame(string $payload): void
    {
        $this->write(pack('P', strlen($payload)) . hash(CacheFile::CHECKSUM, $payload, true) . $payload);
    }

    private function write(string $bytes): void
    {
        $this->attempt(fn(): bool => fwrite($this->handle, $bytes) === strlen($bytes));
        $this->size += strlen($bytes);
    }

    /**
     * @template T
     * @param Closure(): (T|false) $action
     * @return T
     */
    private function attempt(Closure $action): mixed
    {
        return Warnings::toException("Cannot write the cache file \"{$this->path}\"", $action);
    }

    private static function clearDead(string $directory): void
    {
        $names = Warnings::toException(
            "Cannot list the cache directory \"{$directory}\"",
            static fn(): array|false => scandir($directory),
        );

        foreach ($names as $name) {
            if (str_starts_with($name, self::PREFIX) && self::isDead("{$directory}/{$name}")) {
                self::remove("{$directory}/{$name}");
            }
        }
    }

    private static function isDead(string $draft): bool
    {
        try {
            return Warnings::toException('The draft is in use', static function () use ($draft): bool {
                $handle = (int) filemtime($draft) < (time() - self::GRACE_SECONDS) ? fopen($draft, 'rb') : false;

                return $handle !== false && flock($handle, LOCK_EX | LOCK_NB);
            });
        } catch (RuntimeException) {
            return false;
        }
    }

    /** A draft that cannot be removed now harms no reader, and a later write tries again. */
    private static function remove(string $draft): void
    {
        try {
            Warnings::toException('Cannot remove a draft', static fn(): bool => unlink($draft));
        } catch (RuntimeException) {
            return;
        }
    }
}
