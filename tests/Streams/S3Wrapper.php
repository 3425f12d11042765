<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use RuntimeException;

/**
 * The one bucket `lake`, in memory, behind a wrapper that answers as the AWS SDK's does: every prefix can be opened as
 * a directory, a listing fails only when it is read, mkdir() asks for a public object, and a rename copies.
 */
final class S3Wrapper
{
    /** @var array<string, string> by key */
    public static array $objects = [];

    /** @var array<string, ?string> the Content-Type, by key */
    public static array $types = [];

    /** @var list<string> */
    public static array $requests = [];

    /** A regex for the requests that are denied. */
    public static string $denies = '~^$~';

    public $context;

    private string $bytes = '';
    private ?array $entries = null;
    private int $position = 0;
    private string $url = '';

    public function __call(string $operation, array $arguments): mixed
    {
        if ($operation === 'dir_readdir') {
            $this->entries ??= self::list($this->url);

            return array_shift($this->entries) ?? false;
        }

        try {
            return match ($operation) {
                'dir_opendir' => (bool) ($this->url = $arguments[0]),
                'mkdir' => self::makeDirectory($arguments[0]),
                'rename' => self::copy($arguments[0], $arguments[1]) && self::delete($arguments[0]),
                'rmdir' => self::key($arguments[0]) === ''
                    ? self::request('DeleteBucket', $arguments[0]) === ''
                    : self::list($arguments[0]) === [],
                'stream_eof' => $this->position >= strlen($this->bytes),
                'stream_open' => $this->open($arguments[0], $arguments[1]),
                'stream_read' => substr(
                    $this->bytes,
                    ($this->position += $arguments[0]) - $arguments[0],
                    $arguments[0],
                ),
                'stream_stat' => ['size' => strlen($this->bytes)],
                'stream_write' => strlen($this->bytes .= $arguments[0]) > 0 ? strlen($arguments[0]) : 0,
                'unlink' => self::delete($arguments[0]),
                'url_stat' => self::status($arguments[0]),
                default => false,
            };
        } catch (RuntimeException $failure) {
            $operation === 'url_stat' || trigger_error($failure->getMessage(), E_USER_WARNING);

            return false;
        }
    }

    public function stream_flush(): bool
    {
        try {
            $key = self::request('PutObject', $this->url);
        } catch (RuntimeException $failure) {
            return !trigger_error($failure->getMessage(), E_USER_WARNING);
        }

        self::$objects[$key] = $this->bytes;
        self::$types[$key] =
            ['csv' => 'text/csv', 'gz' => 'application/gzip'][pathinfo($key, PATHINFO_EXTENSION)] ?? null;

        return true;
    }

    private static function copy(string $from, string $to): bool
    {
        $key = self::request('CopyObject', $to);
        [self::$objects[$key], self::$types[$key]] = [self::$objects[self::key($from)], self::$types[self::key($from)]];

        return true;
    }

    private static function delete(string $url): bool
    {
        $key = self::request('DeleteObject', $url);
        unset(self::$objects[$key], self::$types[$key]);

        return true;
    }

    private static function key(string $url): string
    {
        return explode('/', $url, 4)[3] ?? '';
    }

    private static function list(string $url): array
    {
        $prefix = ltrim(rtrim(self::request('ListObjects', $url), '/') . '/', '/');
        $keys = array_filter(array_keys(self::$objects), static fn(string $key): bool => str_starts_with(
            $key,
            $prefix,
        ));

        return array_unique(array_map(
            static fn(string $key): string => explode('/', substr($key, strlen($prefix)))[0],
            $keys,
        ));
    }

    private static function makeDirectory(string $url): bool
    {
        self::$requests[] = self::key($url) === '' ? 'CreateBucket' : 'PutObject public-read';

        return self::key($url) === '' || throw new RuntimeException('AccessControlListNotSupported');
    }

    /** @return string the key */
    private static function request(string $name, string $url): string
    {
        self::$requests[] = "{$name} " . self::key($url);

        return match (true) {
            explode('/', $url)[2] !== 'lake' => throw new RuntimeException('NoSuchBucket'),
            preg_match(self::$denies, "{$name} " . self::key($url)) === 1 => throw new RuntimeException('AccessDenied'),
            default => self::key($url),
        };
    }

    private static function status(string $url): array|false
    {
        $key = self::request('HeadObject', $url);

        return match (true) {
            array_key_exists($key, self::$objects) => ['mode' => 0o100_777, 'size' => strlen(self::$objects[$key])],
            $key === '' || self::list($url) !== [] => ['mode' => 0o040_777],
            default => false,
        };
    }

    private function open(string $url, string $mode): bool
    {
        $this->url = $url;
        $this->bytes = match ($mode[0]) {
            'r' => self::$objects[self::request('GetObject', $url)] ?? throw new RuntimeException('NoSuchKey'),
            'a' => self::$objects[self::request('GetObject', $url)] ?? '',
            default => '',
        };

        return true;
    }
}
