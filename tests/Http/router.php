<?php

declare(strict_types=1);

// For `php -S`: notes each request, and gives the next of the answers that Api has left in its directory.

$earlier = count(file('requests'));
$request = [
    'method' => $_SERVER['REQUEST_METHOD'],
    'target' => $_SERVER['REQUEST_URI'],
    'headers' => array_change_key_case(getallheaders()),
    'body' => file_get_contents('php://input'),
    'time' => hrtime(true) / 1e9,
];
file_put_contents('requests', json_encode($request) . "\n", FILE_APPEND);
[$body, $headers, $status] = (unserialize(file_get_contents('answers'))[$earlier] ?? ['One request too many', [], 418])
+ [1 => [], 2 => 200];

foreach ($headers + ['Content-Type' => 'application/json'] as $name => $value) {
    header("{$name}: {$value}");
}

http_response_code($status);
echo $body;
