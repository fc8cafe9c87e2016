-- For wrk, with one thread: releases each of the held bindings once, in a scattered order, then stops.
local total, sent, answered, refused = 0, 0, 0, 0
local STRIDE = 104729 -- a prime, so that its multiples visit every binding

function init(arguments)
    total = tonumber(arguments[1])
end

function request()
    sent = sent + 1
    if sent > total + 1 then -- wrk spends the first request on checking this script
        return wrk.format("GET", "/healthz")
    end
    return wrk.format("POST", "/v1/bindings/default/job-" .. sent * STRIDE % total .. "-job/release")
end

function response(status, headers)
    if status ~= 200 then
        refused = refused + 1
    end
    if headers["Content-Type"] == "application/json" then
        answered = answered + 1
    end
    if answered == total then
        print("finished", refused)
        io.stdout:flush()
        wrk.thread:stop()
    end
end
