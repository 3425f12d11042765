<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Flow\Tests\Database\ServerProcess;

/** A web server on a free loopback port, which gives the answers that a test has set, in order. */
final class Api
{
    private const KILL = 9;

    /** @var array<string, self> */
    private static array $running = [];

    private function __construct(
        public readonly string $url,
        private readonly string $directory,
    ) {}

    /** @param string $name each is another origin */
    public static function named(string $name): self
    {
        if (!isset(self::$running[$name])) {
            $process = new ServerProcess('api', null, self::KILL);
            $process->serve(') started', PHP_BINARY, '-S', '127.0.0.1:0', __DIR__ . '/router.php');
            $address = [];
            preg_match('~http://127\.0\.0\.1:\d+~', file_get_contents("{$process->directory}/log"), $address);
            self::$running[$name] = new self($address[0], $process->directory);
        }

        return self::$running[$name];
    }

    /** Forgets the requests so far. An answer is a body, or a body with headers and perhaps a status. */
    public function answers(string|array ...$answers): self
    {
        file_put_contents("{$this->directory}/requests", '');
        file_put_contents(
            "{$this->directory}/answers",
            serialize(array_map(static fn($answer) => (array) $answer, $answers)),
        );

        return $this;
    }

    /** @param 'method'|'target'|'headers'|'body'|'time' $part of each request */
    public function got(string $part = 'target'): array
    {
        return array_map(static fn($line) => json_decode($line, true)[$part], file("{$this->directory}/requests"));
    }
}
